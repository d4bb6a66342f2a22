package store

// Range selects the keys from From through To, both included.
type Range struct {
	From, To string
	// Limit keeps only the first so many in the order of reading; zero keeps all.
	Limit int
	// Reverse reads from To down to From.
	Reverse bool
}

// lastRune sorts after every character that a key may hold.
const lastRune = "\U0010FFFF"

// Key selects one record.
func Key(key string) Range { return Range{From: key, To: key} }

// Prefix selects every record whose key starts with prefix.
func Prefix(prefix string) Range { return Range{From: prefix, To: prefix + lastRune + lastRune} }

// After narrows r to the keys above key. An empty key leaves it as it is.
func (r Range) After(key string) Range {
	if next := key + "\x01"; key != "" && next > r.From {
		r.From = next
	}
	return r
}

// First narrows r to its lowest n keys.
func (r Range) First(n int) Range {
	r.Limit, r.Reverse = n, false
	return r
}

// Last narrows r to its highest n keys, highest first.
func (r Range) Last(n int) Range {
	r.Limit, r.Reverse = n, true
	return r
}
