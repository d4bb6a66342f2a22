package mdmemory

import (
	"encoding/json"
	"hash/crc32"
	"slices"
	"strings"
)

// place is what it takes to put a bullet back where it was, as it was written.
type place struct {
	Line int    `json:"line"`
	Raw  string `json:"raw"`
	// Above holds the fingerprints of the lines before it, nearest last.
	Above []uint16 `json:"above"`
}

func (p place) String() string {
	data, _ := json.Marshal(p) // Numbers and a string always encode.
	return string(data)
}

// fingerprints has one for the start of the file, then one for each line. They are too short to give words away.
func (doc *document) fingerprints() []uint16 {
	prints := []uint16{1}
	for _, line := range doc.lines {
		prints = append(prints, uint16(crc32.ChecksumIEEE([]byte(strings.TrimSpace(line)))))
	}
	// Ids tell twins apart.
	for _, b := range doc.bullets {
		prints[b.first+1] = uint16(crc32.ChecksumIEEE([]byte(b.id)))
	}
	return prints
}

func (doc *document) placeOf(b bullet, prints []uint16) place {
	const remembered = 12
	return place{Line: b.first, Raw: strings.Join(doc.lines[b.first:b.end], ""), Above: prints[max(0, b.first+1-remembered) : b.first+1]}
}

// find returns the line before which the bullet fits best. Lines above it may have gone since.
func (p place) find(prints []uint16) (line int, ok bool) {
	const reach = 1000
	best := 0
	for at := max(0, p.Line-reach); at < min(len(prints), p.Line+reach); at++ {
		score, above := 0, p.Above
		for ; score <= at; score++ {
			found := lastIndex(above, prints[at-score])
			if found < 0 {
				break
			}
			above = above[:found]
		}
		if score > best || score == best && distance(at, p.Line) < distance(line, p.Line) {
			best, line = score, at
		}
	}
	return line, best > 0
}

func lastIndex(prints []uint16, print uint16) int {
	for i, other := range slices.Backward(prints) {
		if other == print {
			return i
		}
	}
	return -1
}

func distance(a, b int) int { return max(a-b, b-a) }

// written is the bullet's old lines if they hold text and nothing else.
func (p place) written(text string) (string, bool) {
	words := strings.TrimLeft(p.Raw, " \t")
	return p.Raw, len(words) > 1 && unwrapped(words[1:]) == text
}
