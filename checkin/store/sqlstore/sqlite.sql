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
