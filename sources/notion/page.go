package notion

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
)

// page is a search result.
type page struct {
	ID         string              `json:"id"`
	URL        string              `json:"url"`
	Created    time.Time           `json:"created_time"`
	Edited     time.Time           `json:"last_edited_time"`
	InTrash    bool                `json:"in_trash"`
	Properties map[string]property `json:"properties"`
}

func (p page) title() string {
	for _, property := range p.Properties {
		if len(property.Title) > 0 {
			return property.Title.String()
		}
	}
	return "Untitled"
}

func (p page) propertyLines(zone *time.Location) string {
	var lines strings.Builder
	for _, name := range slices.Sorted(maps.Keys(p.Properties)) {
		if value := p.Properties[name].value(zone); value != "" {
			lines.WriteString(name + ": " + value + "\n")
		}
	}
	return lines.String()
}

type richText []struct {
	Plain string `json:"plain_text"`
}

func (r richText) String() string {
	var text strings.Builder
	for _, run := range r {
		text.WriteString(run.Plain)
	}
	return text.String()
}

type named struct {
	Name string `json:"name"`
}

// property has the types that people set. Computed ones are left out: they change by themselves.
type property struct {
	Title    richText    `json:"title"`
	Text     richText    `json:"rich_text"`
	Select   named       `json:"select"`
	Status   named       `json:"status"`
	Tags     []named     `json:"multi_select"`
	People   []named     `json:"people"`
	Files    []named     `json:"files"`
	Number   json.Number `json:"number"`
	Checkbox *bool       `json:"checkbox"`
	URL      string      `json:"url"`
	Email    string      `json:"email"`
	Phone    string      `json:"phone_number"`
	Date     struct {
		Start string `json:"start"`
		End   string `json:"end"`
	} `json:"date"`
}

func (p property) value(zone *time.Location) string {
	if p.Checkbox != nil {
		return strconv.FormatBool(*p.Checkbox)
	}
	var names []string
	for _, item := range slices.Concat(p.Tags, p.People, p.Files) {
		names = append(names, cmp.Or(item.Name, "(unnamed)"))
	}
	date := onClock(p.Date.Start, zone)
	if p.Date.End != "" {
		date += " to " + onClock(p.Date.End, zone)
	}
	return cmp.Or(p.Title.String(), p.Text.String(), p.Select.Name, p.Status.Name, strings.Join(names, ", "),
		p.Number.String(), p.URL, p.Email, p.Phone, date)
}

// onClock puts a time on the person's clock, and leaves a plain date as it is.
func onClock(date string, zone *time.Location) string {
	if t, err := time.Parse(time.RFC3339, date); err == nil {
		return t.In(zone).Format("2006-01-02 15:04")
	}
	return date
}
