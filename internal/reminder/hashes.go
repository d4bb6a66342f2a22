package reminder

import (
	"encoding/binary"
	"hash/fnv"
	"slices"
)

// hashes is a packed list of 32-bit hashes, which JSON writes as one short string.
type hashes []byte

// hashesOf packs the first distinct items.
func hashesOf(items []string, limit int) (packed hashes) {
	for _, item := range items {
		if len(packed) == 4*limit {
			break
		}
		if h := hash(item); !packed.has(h) {
			packed = binary.BigEndian.AppendUint32(packed, h)
		}
	}
	return packed
}

// inOrder packs the first items, repeats included.
func inOrder(items []string, limit int) (packed hashes) {
	for _, item := range items[:min(len(items), limit)] {
		packed = binary.BigEndian.AppendUint32(packed, hash(item))
	}
	return packed
}

func hash(item string) uint32 {
	h := fnv.New32a()
	h.Write([]byte(item))
	return h.Sum32()
}

func (h hashes) list() (list []uint32) {
	for ; len(h) >= 4; h = h[4:] {
		list = append(list, binary.BigEndian.Uint32(h))
	}
	return list
}

func (h hashes) has(hash uint32) bool {
	for ; len(h) >= 4; h = h[4:] {
		if binary.BigEndian.Uint32(h) == hash {
			return true
		}
	}
	return false
}

func (h hashes) hasAll(others hashes) bool {
	return !slices.ContainsFunc(others.list(), func(other uint32) bool { return !h.has(other) })
}
