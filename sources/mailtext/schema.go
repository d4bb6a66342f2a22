package mailtext

import (
	"slices"
	"strings"

	"github.com/checkins/checkins/internal/htmltext"
	"github.com/checkins/checkins/internal/pattern"
)

const maxDataValue = 200

// bookingData writes schema.org reservations, orders and parcels as one line each.
// Their times stay as written, since a departure is read on the airport's clock.
func (w *walker) bookingData(data []htmltext.Property) (lines []line) {
	var facts []string
	flush := func() {
		if len(facts) > 0 {
			lines = append(lines, note("Data: "+strings.Join(facts, "; "))...)
		}
		facts = nil
	}
	if !slices.ContainsFunc(data, isBookingType) {
		return nil
	}
	for _, p := range data {
		value, _ := truncate(withoutLinks(oneLine(withoutSchemaAddress(p.Value))), maxDataValue)
		switch {
		case value == "":
		case p.Name == htmltext.TypeProperty && p.Of == "":
			if slices.ContainsFunc(facts, func(fact string) bool { return !strings.Contains(fact, " ") }) {
				flush()
			}
			facts = append(facts, value)
		case isReference(p.Name):
			w.bookings = appendReference(w.bookings, value)
			fallthrough
		case isFact(p):
			facts = append(facts, factName(p)+" "+value)
		}
	}
	flush()
	return lines
}

func withoutSchemaAddress(value string) string {
	if _, term, found := strings.Cut(value, "schema.org/"); found {
		return term
	}
	return value
}

func isBookingType(p htmltext.Property) bool {
	return p.Name == htmltext.TypeProperty && pattern.ContainsAny(p.Value, "Reservation", "ParcelDelivery", "Order", "Invoice", "Event", "Flight", "Trip")
}

func isReference(name string) bool {
	return slices.Contains([]string{"reservationNumber", "reservationId", "confirmationNumber", "orderNumber", "trackingNumber"}, name)
}

// isFact picks what can change or identifies the booking, and leaves out addresses, pictures and buttons.
func isFact(p htmltext.Property) bool {
	if pattern.ContainsAny(p.Of, "ction", "underName", "customer", "ddress") || p.Name == "modifiedTime" || p.Name == "bookingTime" {
		return false
	}
	return p.Name == "name" || pattern.ContainsAny(strings.ToLower(p.Name), "status", "time", "date", "arrival", "iatacode", "flightnumber",
		"trainnumber", "busnumber", "gate", "terminal", "platform", "seat", "price", "due", "partysize", "availablefrom", "availablethrough")
}

// factName says "departureAirport" for that item's name or code.
func factName(p htmltext.Property) string {
	name := p.Name
	if p.Of != "" && (name == "name" || name == "iataCode" || name == "price") {
		name = p.Of
	}
	name, _ = truncate(oneLine(name), maxDataValue)
	return name
}
