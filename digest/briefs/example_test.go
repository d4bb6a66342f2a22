package briefs_test

import (
	"context"
	"fmt"
	"log"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/checkin/checkintest"
	"github.com/checkins/checkins/checkin/routine"
	"github.com/checkins/checkins/checkin/store/memstore"
	"github.com/checkins/checkins/digest/briefs"
	"github.com/checkins/checkins/judge"
	"github.com/checkins/checkins/judge/process"
	"github.com/checkins/checkins/sources"
)

func ExampleWork() {
	inbox := checkintest.NewSource("inbox")
	inbox.Add(checkintest.Mail("Ann", "Lunch", "Can we make it one o'clock?"))
	model := &checkintest.Model{}
	model.Reply(process.MorningRoutineToday, "Tell Ann whether 13:00 suits you for lunch.")

	r, err := routine.New(routine.Options{Work: briefs.Work(briefs.Options{})})
	if err != nil {
		log.Fatal(err)
	}
	c, err := checkin.New(checkin.Options{
		Store: memstore.New(), Connect: checkin.Only(checkin.Person{Sources: []sources.TriggerSource{inbox}}),
		Models: judge.Tiers{Medium: model.Priced()}, Jobs: []checkin.Job{r},
	})
	if err != nil {
		log.Fatal(err)
	}
	run, err := r.For(c.For("me")).RunNow(context.Background(), process.MorningRoutine)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(run.Text)
	// Output: Tell Ann whether 13:00 suits you for lunch.
}
