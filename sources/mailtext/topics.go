package mailtext

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/checkins/checkins/internal/ascii"
	"github.com/checkins/checkins/internal/ids"
	"github.com/checkins/checkins/sources"
)

const (
	maxBookings       = 8
	shortestReference = 4
	// References are looked for this far into the text.
	referenceReach = 20_000
	// A label stands at most this many bytes before its reference.
	labelReach = 48
)

// topics names the mail's thread, its bookings, and its sender with its subject.
func topics(h header, thing sources.Thing, text string, bookings []string) []string {
	topics := make([]string, 0, 2)
	root := cmp.Or(firstID(h.Get("References")), firstID(h.Get("In-Reply-To")), firstID(h.Get("Message-Id")))
	if root != "" {
		topics = append(topics, "thread:"+ids.Hash(root))
	}
	bookings = appendReferences(bookings, thing.Title)
	bookings = appendReferences(bookings, text[:min(len(text), referenceReach)])
	for _, reference := range bookings {
		topics = append(topics, "booking:"+reference)
	}
	subject, _ := cutPrefixes(strings.ToLower(thing.Title))
	if subject = strings.TrimPrefix(subject, "reminder: "); subject != "" {
		address := strings.TrimSuffix(thing.From[strings.LastIndexByte(thing.From, '<')+1:], ">")
		topics = append(topics, "subject:"+ids.Hash(strings.ToLower(address), subject))
	}
	return topics
}

// referenceBytes is 1 for a digit, a capital or a dash, so that several can be tested with one branch.
var referenceBytes = func() (table [256]uint8) {
	for _, c := range "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ-" {
		table[c] = 1
	}
	return table
}()

func inReference(c byte) bool { return referenceBytes[c] == 1 }

// nextRun returns a place from which on text may hold a reference, or its length. No reference fits
// between two probes, and one that a probe meets goes on for two more bytes on one side or the other.
func nextRun(text string, from int) int {
	for probe := from + shortestReference - 1; probe < len(text); probe += shortestReference {
		if referenceBytes[text[probe]]&(referenceBytes[text[probe-2]]|referenceBytes[text[min(probe+2, len(text)-1)]]) == 1 {
			return probe
		}
	}
	return len(text)
}

// appendReferences finds runs of capitals and digits that follow a label such as "booking code".
func appendReferences(references []string, text string) []string {
	for probe := nextRun(text, 0); probe < len(text) && len(references) < maxBookings; probe = nextRun(text, probe+1) {
		start, end := probe, probe
		for start > 0 && inReference(text[start-1]) {
			start--
		}
		for end < len(text) && inReference(text[end]) {
			end++
		}
		probe = end
		alone := (start == 0 || !isAlphanumeric(text[start-1])) && (end == len(text) || !isAlphanumeric(text[end]))
		if code := text[start:end]; alone && len(code) >= shortestReference && isLabelled(code, text[max(start-labelReach, 0):start]) {
			references = appendReference(references, code)
		}
	}
	return references
}

// isLabelled reads back from a code, over words such as "number is", to a word that names a booking.
func isLabelled(code, before string) bool {
	numbered := strings.ContainsFunc(code, unicode.IsDigit)
	if !numbered && len(code) != 6 || isDate(code) {
		return false
	}
	var buffer [labelReach]byte
	for named := false; ; {
		before = strings.TrimRight(before, " \n:#.*(°º")
		start := strings.LastIndexAny(before, " \n([*'") + 1
		switch string(ascii.AppendLower(buffer[:0], before[start:])) {
		case "number", "no", "nr", "n", "code", "id", "nummer", "numéro", "número":
			named = true
		case "is", "ist":
		case "reference", "ref", "pnr", "locator", "buchungsnummer", "buchungscode", "bestellnummer",
			"rechnungsnummer", "sendungsnummer", "référence", "localizador":
			return true
		case "booking", "confirmation", "reservation", "order", "tracking", "invoice", "shipment", "parcel",
			"buchung", "bestellung", "rechnung", "réservation", "commande", "facture", "reserva", "pedido",
			"factura", "prenotazione", "ordine", "boeking", "bestelling", "factuur":
			// "ORDER UPDATE" names no order.
			return numbered || named
		default:
			return false
		}
		before = before[:start]
	}
}

func isDate(code string) bool {
	if len(code) == len("2006") {
		return strings.HasPrefix(code, "20")
	}
	return len(code) == len(time.DateOnly) && code[4] == '-' && code[7] == '-'
}

// appendReference adds a reference once, in one spelling.
func appendReference(references []string, code string) []string {
	code = strings.Map(func(r rune) rune {
		if r < 'z' && (isDigit(byte(r)) || isUpper(byte(r))) {
			return r
		}
		return -1
	}, strings.ToUpper(code))
	if len(code) < shortestReference || len(code) > 40 || len(references) >= maxBookings || slices.Contains(references, code) {
		return references
	}
	return append(references, code)
}
