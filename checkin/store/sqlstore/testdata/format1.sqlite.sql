CREATE TABLE checkins_meta (format INTEGER NOT NULL, version INTEGER NOT NULL);
INSERT INTO checkins_meta VALUES (1, 0);

CREATE TABLE checkins_records (
    owner   TEXT    NOT NULL,
    key     TEXT    NOT NULL,
    version INTEGER NOT NULL,
    due     INTEGER, -- microseconds since 1970
    value   BLOB    NOT NULL,
    PRIMARY KEY (owner, key)
);

CREATE INDEX checkins_records_due ON checkins_records (due, owner, key) WHERE due IS NOT NULL;

INSERT INTO checkins_records (owner, key, value, version, due) VALUES ('anna', 'binary', X'00ff', 1, NULL);
INSERT INTO checkins_records (owner, key, value, version, due) VALUES ('anna', 'due', X'616e6e61', 1, 1893499200000001);
INSERT INTO checkins_records (owner, key, value, version, due) VALUES ('anna', 'long/é', X'78787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878', 1, NULL);
INSERT INTO checkins_records (owner, key, value, version, due) VALUES ('björn', 'binary', X'00ff', 2, NULL);
INSERT INTO checkins_records (owner, key, value, version, due) VALUES ('björn', 'due', X'626ac3b6726e', 2, 1893499200000001);
INSERT INTO checkins_records (owner, key, value, version, due) VALUES ('björn', 'long/é', X'78787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878', 2, NULL);
UPDATE checkins_meta SET version = 2;
