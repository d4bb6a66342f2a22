package routine_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/checkin/checkintest"
	"github.com/checkins/checkins/checkin/routine"
	"github.com/checkins/checkins/checkin/store/memstore"
	"github.com/checkins/checkins/judge"
	"github.com/checkins/checkins/judge/process"
)

// start wires an engine whose clock stands at 09:10 on a Monday.
func start(r *routine.Routines, model judge.Priced) *routine.Owner {
	c, err := checkin.New(checkin.Options{
		Store: memstore.New(), Connect: checkin.Only(checkin.Person{Zone: time.UTC}),
		Models: judge.Tiers{Lite: model}, Jobs: []checkin.Job{r},
		Now: func() time.Time { return time.Date(2027, time.March, 1, 9, 10, 0, 0, time.UTC) },
	})
	if err != nil {
		log.Fatal(err)
	}
	return r.For(c.For("me"))
}

func Example() {
	review := func(_ context.Context, in routine.Input) (routine.Result, error) {
		return routine.Result{Text: fmt.Sprint(len(in.Observations), " things changed.")}, nil
	}
	r, err := routine.New(routine.Options{Work: routine.Work{Evening: review, Weekly: review}})
	if err != nil {
		log.Fatal(err)
	}
	list, err := start(r, judge.Priced{}).List(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	for _, status := range list {
		fmt.Println(status.Title, status.NextAt.Format("Monday 15:04"))
	}
	// Output:
	// Evening review Monday 18:00
	// Weekly review Friday 19:00
}

// A heartbeat goes through a checklist every half hour. It costs nothing while
// the list is empty, and says nothing while all is well.
func Example_heartbeat() {
	checklist := "Is the parcel due today?"
	model := &checkintest.Model{}
	model.Reply("routine.custom.heartbeat", routine.NothingToSay, "The parcel is due by noon.")

	heartbeat := routine.Declared{
		Custom: routine.Custom{Slug: "heartbeat", Cron: "*/30 8-21 * * *", Tier: process.Lite, Tell: true},
		Gate:   func(context.Context, routine.Input) (bool, error) { return checklist != "", nil },
		Do: func(ctx context.Context, in routine.Input) (routine.Result, error) {
			text, err := in.Ask(ctx, "Say what on this checklist needs me now, or "+routine.NothingToSay, checklist)
			return routine.Result{Text: text}, err
		},
	}
	r, err := routine.New(routine.Options{Declared: []routine.Declared{heartbeat}})
	if err != nil {
		log.Fatal(err)
	}

	mine := start(r, model.Priced())
	for _, checklist = range []string{checklist, checklist, ""} {
		run, err := mine.RunNow(context.Background(), routine.CustomKey("heartbeat"))
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s %q\n", run.Outcome, run.Text)
	}
	// Output:
	// quiet ""
	// done "The parcel is due by noon."
	// idle ""
}
