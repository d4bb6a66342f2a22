CREATE TABLE checkins_meta (format integer NOT NULL);
INSERT INTO checkins_meta VALUES (1);

CREATE SEQUENCE checkins_version;

-- Owners and keys are bytea, so their order does not depend on the database's encoding or locale.
-- Each look replaces a row, so vacuum comes early to keep the index of due times short.
CREATE TABLE checkins_records (
    owner   bytea  NOT NULL,
    key     bytea  NOT NULL,
    value   bytea  NOT NULL,
    version bigint NOT NULL,
    due     bigint, -- microseconds since 1970
    PRIMARY KEY (owner, key)
) WITH (fillfactor = 85, autovacuum_vacuum_scale_factor = 0.05);

CREATE INDEX checkins_records_due ON checkins_records (due, owner, key) WHERE due IS NOT NULL;

-- The settings on these functions leave each query one plan, an index scan that is made once per
-- connection. Without them, a plan made while the table was small would go on scanning all of it.

-- STABLE makes every range use the snapshot of the calling statement.
CREATE FUNCTION checkins_read(who bytea, lows bytea[], highs bytea[], limits bigint[], reversed boolean[])
RETURNS TABLE (key bytea, value bytea, version bigint, due bigint)
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_bitmapscan = off
AS $$
BEGIN
    FOR i IN 1 .. cardinality(lows) LOOP
        IF reversed[i] THEN
            RETURN QUERY SELECT r.key, r.value, r.version, r.due FROM checkins_records r
                WHERE r.owner = who AND r.key BETWEEN lows[i] AND highs[i] ORDER BY r.key DESC LIMIT limits[i];
        ELSE
            RETURN QUERY SELECT r.key, r.value, r.version, r.due FROM checkins_records r
                WHERE r.owner = who AND r.key BETWEEN lows[i] AND highs[i] ORDER BY r.key LIMIT limits[i];
        END IF;
    END LOOP;
END $$;

-- Returns the new version, or minus the position of the first write whose condition fails.
-- Operations: 0 put, 1 delete, 2 check. Conditions: a version, 0 absent, -1 any.
CREATE FUNCTION checkins_commit(who bytea, ops integer[], keys bytea[], conditions bigint[], vals bytea[], dues bigint[])
RETURNS bigint
LANGUAGE plpgsql
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_bitmapscan = off
AS $$
DECLARE
    -- One lock for each owner covers absent rows too, and leaves no order of locks to get wrong.
    locked boolean := pg_advisory_xact_lock(1667787627, hashtext(encode(who, 'hex'))) IS NOT NULL;
    fresh bigint := nextval('checkins_version');
    stored bigint;
BEGIN
    -- A stricter level would read from before the lock was taken.
    IF current_setting('transaction_isolation') <> 'read committed' THEN
        RAISE EXCEPTION 'checkins_commit needs the isolation level read committed';
    END IF;

    IF ops = '{0}' AND conditions[1] > 0 THEN
        UPDATE checkins_records SET value = vals[1], version = fresh, due = dues[1]
            WHERE owner = who AND key = keys[1] AND version = conditions[1];
        RETURN CASE WHEN FOUND THEN fresh ELSE -1 END;
    END IF;

    FOR i IN 1 .. cardinality(keys) LOOP
        CONTINUE WHEN conditions[i] = -1;
        SELECT version INTO stored FROM checkins_records WHERE owner = who AND key = keys[i];
        IF coalesce(stored, 0) <> conditions[i] THEN
            RETURN -i;
        END IF;
    END LOOP;

    FOR i IN 1 .. cardinality(keys) LOOP
        IF ops[i] = 0 THEN
            INSERT INTO checkins_records VALUES (who, keys[i], vals[i], fresh, dues[i])
                ON CONFLICT (owner, key) DO UPDATE SET value = excluded.value, version = fresh, due = excluded.due;
        ELSIF ops[i] = 1 THEN
            DELETE FROM checkins_records WHERE owner = who AND key = keys[i];
        END IF;
    END LOOP;
    RETURN fresh;
END $$;

CREATE FUNCTION checkins_due(until bigint, after_due bigint, after_owner bytea, after_key bytea, most bigint)
RETURNS TABLE (due bigint, owner bytea, key bytea)
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_bitmapscan = off SET enable_sort = off
AS $$
BEGIN
    RETURN QUERY SELECT r.due, r.owner, r.key FROM checkins_records r
        WHERE r.due <= until AND (r.due, r.owner, r.key) > (after_due, after_owner, after_key)
        ORDER BY r.due, r.owner, r.key LIMIT most;
END $$;

CREATE FUNCTION checkins_owners(previous bytea, most bigint)
RETURNS SETOF bytea
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_bitmapscan = off SET enable_sort = off
AS $$
BEGIN
    WHILE most > 0 LOOP
        SELECT owner INTO previous FROM checkins_records WHERE owner > previous ORDER BY owner LIMIT 1;
        EXIT WHEN NOT FOUND;
        RETURN NEXT previous;
        most := most - 1;
    END LOOP;
END $$;

INSERT INTO checkins_records (owner, key, value, version, due) VALUES ('anna', 'binary', '\x00ff', 1, NULL);
INSERT INTO checkins_records (owner, key, value, version, due) VALUES ('anna', 'due', '\x616e6e61', 1, 1893499200000001);
INSERT INTO checkins_records (owner, key, value, version, due) VALUES ('anna', 'long/é', '\x78787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878', 1, NULL);
INSERT INTO checkins_records (owner, key, value, version, due) VALUES ('björn', 'binary', '\x00ff', 2, NULL);
INSERT INTO checkins_records (owner, key, value, version, due) VALUES ('björn', 'due', '\x626ac3b6726e', 2, 1893499200000001);
INSERT INTO checkins_records (owner, key, value, version, due) VALUES ('björn', 'long/é', '\x78787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878', 2, NULL);
SELECT setval('checkins_version', 2);
