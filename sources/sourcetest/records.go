package sourcetest

import (
	"context"
	"slices"
	"strings"

	"github.com/checkins/checkins/sources"
)

// Records is [sources.Records] in a map.
type Records map[string][]byte

// Get returns copies of the values of those keys that exist.
func (r Records) Get(ctx context.Context, keys ...string) (map[string][]byte, error) {
	found := make(map[string][]byte, len(keys))
	for _, key := range keys {
		if value, ok := r[key]; ok {
			found[key] = slices.Clone(value)
		}
	}
	return found, ctx.Err()
}

// List returns copies of the records under prefix with keys above after, in key order.
func (r Records) List(ctx context.Context, prefix, after string, limit int) ([]sources.Record, error) {
	var keys []string
	for key := range r {
		if key > after && strings.HasPrefix(key, prefix) {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	if limit > 0 {
		keys = keys[:min(limit, len(keys))]
	}
	list := make([]sources.Record, len(keys))
	for i, key := range keys {
		list[i] = sources.Record{Key: key, Value: slices.Clone(r[key])}
	}
	return list, ctx.Err()
}

// countedRecords counts the calls that would be database queries.
type countedRecords struct{ driver *Driver }

func (c countedRecords) Get(ctx context.Context, keys ...string) (map[string][]byte, error) {
	c.driver.reads.Add(1)
	return c.driver.Records.Get(ctx, keys...)
}

func (c countedRecords) List(ctx context.Context, prefix, after string, limit int) ([]sources.Record, error) {
	c.driver.reads.Add(1)
	return c.driver.Records.List(ctx, prefix, after, limit)
}
