package main

import (
	"net/http"
	"strings"
	"time"

	"github.com/checkins/checkins/checkin"
)

type agenda struct {
	Events []event `json:"events"`
	// Failed names the calendars that could not be read.
	Failed []checkin.Failure `json:"failed"`
	Next   string            `json:"next,omitempty"`
}

type event struct {
	Source string `json:"source"`
	Title  string `json:"title"`
	// Start and End are dates for an all-day event, and else times on the person's clock.
	Start    string `json:"start"`
	End      string `json:"end"`
	AllDay   bool   `json:"allDay"`
	Declined bool   `json:"declined,omitempty"`
}

func (s *server) agenda(r *http.Request) (agenda, error) {
	paging, err := readPaging(r)
	if err != nil {
		return agenda{}, err
	}
	now, err := s.me.Now(r.Context())
	if err != nil {
		return agenda{}, err
	}
	from, err := readTime(r, "from", now)
	if err != nil {
		return agenda{}, err
	}
	to, err := readTime(r, "to", from.In(now.Location()).AddDate(0, 0, 7))
	if err != nil {
		return agenda{}, err
	}
	found, err := s.me.Agenda(r.Context(), from, to)
	if err != nil {
		return agenda{}, err
	}
	page, err := pageOf(found.Events, paging)
	out := agenda{Events: []event{}, Failed: orEmpty(found.Failed), Next: page.Next}
	for _, e := range page.Items {
		start, end, layout := e.Start.In(now.Location()), e.End.In(now.Location()), time.RFC3339
		if e.AllDay {
			layout = time.DateOnly
		}
		out.Events = append(out.Events, event{e.Source, e.Title, start.Format(layout), end.Format(layout), e.AllDay, e.Declined})
	}
	return out, err
}

// readTime reads a time, or a date in the zone of standard, from the query.
func readTime(r *http.Request, name string, standard time.Time) (time.Time, error) {
	// A query turns the plus of an offset into a space.
	text := strings.ReplaceAll(r.URL.Query().Get(name), " ", "+")
	if text == "" {
		return standard, nil
	}
	for _, layout := range []string{time.RFC3339, time.DateOnly} {
		if t, err := time.ParseInLocation(layout, text, standard.Location()); err == nil {
			return t, nil
		}
	}
	return standard, refuse(http.StatusBadRequest, "%s must be a time such as 2027-03-01T09:00:00Z, or a date", name)
}
