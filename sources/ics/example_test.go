package ics_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/checkins/checkins/sources"
	"github.com/checkins/checkins/sources/ics"
)

func Example() {
	calendar, err := ics.New(ics.Options{Location: "testdata/home.ics"})
	if err != nil {
		log.Fatal(err)
	}
	// A host adds the source to checkin.Person.Sources. It can also ask for an agenda.
	from := time.Date(2027, 3, 22, 0, 0, 0, 0, time.UTC)
	events, err := calendar.Events(context.Background(), sources.Window{From: from, To: from.AddDate(0, 0, 14), Zone: time.UTC})
	if err != nil {
		log.Fatal(err)
	}
	for _, event := range events {
		fmt.Println(event.Start.Format("2 Jan 15:04 MST"), event.Title)
	}
	// Output:
	// 24 Mar 18:00 UTC Choir
	// 31 Mar 17:00 UTC Choir
}
