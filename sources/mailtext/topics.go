package mailtext

import (
	"bytes"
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
	maxBookings = 8
	// References are looked for this far into the text.
	referenceReach = 20_000
	// A label stands at most this many bytes before its reference.
	labelReach = 48
)

// topics names the mail's thread, its bookings, and its sender with its subject.
func topics(h header, thing sources.Thing, text string, bookings []string) []string {
	var topics []string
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

func inReference(c byte) bool { return isDigit(c) || isUpper(c) || c == '-' }

// appendReferences finds runs of capitals and digits that follow a label such as "booking code".
func appendReferences(references []string, text string) []string {
	const shortest = 4
	// No reference fits between two probes.
	for probe := shortest - 1; probe < len(text) && len(references) < maxBookings; probe += shortest {
		if !inReference(text[probe]) {
			continue
		}
		start, end := probe, probe
		for start > 0 && inReference(text[start-1]) {
			start--
		}
		for end < len(text) && inReference(text[end]) {
			end++
		}
		probe = end
		alone := (start == 0 || !isAlphanumeric(text[start-1])) && (end == len(text) || !isAlphanumeric(text[end]))
		if code := text[start:end]; alone && len(code) >= shortest && isLabelled(code, text[max(start-labelReach, 0):start]) {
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
	rest := ascii.AppendLower(buffer[:0], before)
	for named := false; ; {
		rest = bytes.TrimRight(rest, " \n:#.*(°º")
		start := bytes.LastIndexAny(rest, " \n([*'") + 1
		switch string(rest[start:]) {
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
		rest = rest[:start]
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
	if len(code) < 4 || len(code) > 40 || len(references) >= maxBookings || slices.Contains(references, code) {
		return references
	}
	return append(references, code)
}
