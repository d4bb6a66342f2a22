package storetest

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/checkins/checkins/checkin/store"
)

func readsBack(s subject) {
	assert.Empty(s, s.read(store.Key("binary")))
	longest := strings.Repeat("é", 512)
	version := s.commit(put("binary", "\x00\xff'\\"), store.Write{Key: "empty"}, put(longest, "long"))
	assert.Positive(s, version)
	assert.Equal(s, store.Record{Key: "binary", Value: []byte("\x00\xff'\\"), Version: version}, s.get("binary"))
	assert.Empty(s, s.get("empty").Value)
	assert.Equal(s, "long", string(s.get(longest).Value))
	assert.Empty(s, s.read())

	s.commit(remove("binary"), remove("never there"))
	assert.Empty(s, s.read(store.Key("binary")))
}

func callerOwnsBytes(s subject) {
	writes := []store.Write{put("z", "value"), put("a", "value")}
	s.commit(writes...)
	assert.Equal(s, "z", writes[0].Key)
	clear(writes[0].Value)
	clear(s.get("z").Value)
	assert.Equal(s, "value", string(s.get("z").Value))
}

func byteOrder(s subject) {
	keys := []string{"a", "B", "a b", "a/", "a-b", "ab", "_", "%", "10", "9", "010", "é", "z", "\uffff", "😀", "a\x01", `"{,}\`, "NULL"}
	for _, key := range keys {
		s.commit(put(key, ""))
	}
	slices.Sort(keys)
	assert.Equal(s, keys, s.keys(store.Prefix("")))
	assert.Equal(s, []string{"%"}, s.keys(store.Prefix("%")))
}

func ranges(s subject) {
	s.commit(put("a", ""), put("b/1", ""), put("b/2", ""), put("b/😀", ""), put("c", ""))
	b := store.Prefix("b/")
	for want, ranges := range map[string][]store.Range{
		"b/1 b/2 b/😀":   {b},
		"b/1 b/2":       {b.First(2)},
		"b/😀 b/2":       {b.Last(2)},
		"b/2 b/😀":       {b.After("b/1")},
		"a b/1":         {{From: "a", To: "b/1"}},
		"b/1 a":         {{From: "a", To: "b/1", Reverse: true}},
		"c":             {store.Prefix("").Last(1)},
		"c b/1 c b/😀 a": {store.Key("c"), b.First(1), store.Key("x"), store.Key("c"), b.Last(1), store.Key("a")},
		"":              {{From: "c", To: "a"}, {From: "c", To: "a", Reverse: true}, store.Prefix("0").Last(1), store.Key("b")},
	} {
		assert.Equal(s, want, strings.Join(s.keys(ranges...), " "))
	}
}

func ownersApart(s subject) {
	for _, other := range []string{"ann", "anna/", "annab", "Anna", "anna "} {
		s.commitAs(other, put("a", other), put("b", other))
	}
	s.commit(store.Write{Key: "a", If: store.Absent})
	assert.Equal(s, []string{"a", "a"}, s.keys(store.Prefix(""), store.Prefix("").Last(9)))
}

func ownersListed(s subject) {
	longest := strings.Repeat("z", 200)
	for _, owner := range []string{"b", "a/b", longest, "a", "B", "gone"} {
		s.commitAs(owner, put("1", ""), put("2", ""))
	}
	s.commitAs("gone", remove("1"), remove("2"))
	for after, want := range map[string][]string{"": {"B", "a"}, "a": {"a/b", "b"}, "c": {longest}, longest: nil} {
		got, err := s.Owners(s.Context(), after, 2)
		require.NoError(s, err)
		assert.Equal(s, want, append([]string(nil), got...))
	}
}

func large(s subject) {
	writes := []store.Write{put("big", strings.Repeat("x", 2<<20))}
	var singles []store.Range
	var want []string
	for i := range 1500 {
		key := fmt.Sprintf("k/%d", i*7919%1500)
		writes = append(writes, store.Write{Key: key, If: store.Absent, Value: []byte(key)})
		singles, want = append(singles, store.Key(key)), append(want, key)
	}
	s.commit(writes...)
	assert.Equal(s, want, s.keys(singles...))
	assert.Len(s, s.get("big").Value, 2<<20)
}

func (s subject) due(until time.Time, after store.Due, limit int) []store.Due {
	s.Helper()
	found, err := s.Due(s.Context(), until, after, limit)
	require.NoError(s, err)
	var inUTC []store.Due
	for _, d := range found {
		d.At = d.At.UTC()
		inUTC = append(inUTC, d)
	}
	return inUTC
}

func noon() time.Time { return time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC) }

func dueListed(s subject) {
	want := []store.Due{
		{At: time.Unix(-1, 0).UTC(), Owner: "z", Key: "before 1970"},
		{At: time.Unix(0, 0).UTC(), Owner: "z", Key: "1970"},
		{At: noon(), Owner: "B", Key: "z"},
		{At: noon(), Owner: "a", Key: "K"},
		{At: noon(), Owner: "a", Key: "k"},
		{At: noon(), Owner: "a b", Key: "a"},
	}
	for _, d := range slices.Backward(want) {
		s.commitAs(d.Owner, putDue(d.Key, d.At))
	}
	s.commit(putDue("later", noon().Add(time.Microsecond)), put("never", ""))

	assert.Equal(s, want, s.due(noon(), store.Due{}, 100))
	for i, after := range want {
		assert.Equal(s, append([]store.Due(nil), want[i+1:min(i+3, len(want))]...), s.due(noon(), after, 2))
	}
}

func dueFollowsRecord(s subject) {
	end := noon().AddDate(500, 0, 0)
	s.commit(putDue("k", noon().Add(1500*time.Nanosecond).In(time.FixedZone("", 3600))))
	assert.Equal(s, noon().Add(time.Microsecond), s.get("k").Due.UTC())

	s.commit(putDue("k", end))
	assert.Equal(s, []store.Due{{At: end, Owner: owner, Key: "k"}}, s.due(end, store.Due{}, 9))

	s.commit(put("k", ""), putDue("other", noon()))
	s.commit(remove("other"))
	assert.Zero(s, s.get("k").Due)
	assert.Empty(s, s.due(end, store.Due{}, 9))
}
