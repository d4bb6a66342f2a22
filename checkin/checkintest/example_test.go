package checkintest_test

import (
	"context"
	"fmt"
	"log"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/checkin/checkintest"
	"github.com/checkins/checkins/checkin/store/memstore"
	"github.com/checkins/checkins/sources"
	"github.com/checkins/checkins/tell"
)

// The fakes fit a host's own wiring. [checkintest.Run] does this wiring for a test, and adds fake time.
func Example() {
	ctx := context.Background()
	inbox, phone, judge := checkintest.NewSource("inbox"), checkintest.NewTeller("phone"), &checkintest.Judge{}
	c, err := checkin.New(checkin.Options{
		Store: memstore.New(), Judge: judge,
		Connect: checkin.Only(checkin.Person{Sources: []sources.TriggerSource{inbox}, Tellers: []tell.Teller{phone}}),
	})
	if err != nil {
		log.Fatal(err)
	}
	if _, err := c.For("me").AddOrder(ctx, "Tell me if my flight changes"); err != nil {
		log.Fatal(err)
	}

	judge.Match("now leaves", "flight")
	inbox.Add(checkintest.Mail("Northwind Air", "Your trip", "NW 402 now leaves at 14:05."))
	if err := c.Tick(ctx); err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(judge.Questions()), "question:", phone.Matches()[0].Note)
	// Output: 1 question: NW 402 now leaves at 14:05.
}
