// Package ascii has the byte loops that reading mail spends its time in.
package ascii

import (
	"encoding/binary"
	"math/bits"
)

// AppendLower appends text to out, folding ASCII letters only.
func AppendLower[T string | []byte](out []byte, text T) []byte {
	for i := range len(text) {
		c := text[i]
		if c-'A' < 26 {
			c |= 0x20
		}
		out = append(out, c)
	}
	return out
}

// Plain returns the length of the start of text that needs no tidying: printable
// ASCII with no space after a space and no character four times in a row.
func Plain(text string) int {
	const ones, highBits = 0x0101010101010101, 0x8080808080808080
	// Eight bytes are tested at once: subtracting sets the high bit of a byte that was too small.
	zeros := func(x uint64) uint64 { return (x - ones) &^ x }
	var before uint64
	for at := 0; at < len(text); at += 8 {
		x := eight(text, at)
		changes := x ^ (x<<8 | before>>56)
		unprintable := x | (x + ones) | (x - ' '*ones)
		secondSpace := zeros(changes | (x ^ ' '*ones))
		fourth := zeros(changes | (x ^ (x<<16 | before>>48)) | (x ^ (x<<24 | before>>40)))
		if found := (unprintable | secondSpace | fourth) & highBits; found != 0 {
			return at + bits.TrailingZeros64(found)/8
		}
		before = x
	}
	return len(text)
}

// eight returns the eight bytes of text from at on, the first lowest, padded with zeros.
func eight(text string, at int) (x uint64) {
	if from := min(at, len(text)-8); from >= 0 {
		return binary.LittleEndian.Uint64([]byte(text[from:])) >> (8 * uint(at-from))
	}
	for i := range len(text) {
		x |= uint64(text[i]) << (8 * i)
	}
	return x
}
