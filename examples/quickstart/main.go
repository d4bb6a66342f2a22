// Quickstart is a whole host: one order, one mail, one notice.
package main

import (
	"context"
	"fmt"
	"os"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/checkin/store/filestore"
	"github.com/checkins/checkins/judge/words"
	"github.com/checkins/checkins/sources"
	"github.com/checkins/checkins/sources/maildir"
	"github.com/checkins/checkins/tell"
)

const mail = "From: Northwind Air <ops@northwind.example>\nSubject: Your flight on Monday\n\nFlight NW 402 now leaves at 14:05 instead of 11:40.\n"

func main() {
	ctx, dir := context.Background(), must(os.MkdirTemp("", "checkins"))
	defer os.RemoveAll(dir)
	must(0, os.WriteFile(dir+"/flight.eml", []byte(mail), 0o600))
	db, inbox := must(filestore.Open(dir+"/.state.db")), must(maildir.New(maildir.Options{Dir: dir}))
	defer db.Close()
	screen := tell.Func("screen", func(_ context.Context, n tell.Notice) error {
		_, err := fmt.Printf("%s\n%s\n%s\n", n.Title, n.Note, n.Why)
		return err
	})
	person := checkin.Person{Sources: []sources.TriggerSource{inbox}, Tellers: []tell.Teller{screen}}
	me := must(checkin.New(checkin.Options{Store: db, Judge: words.New(), Connect: checkin.Only(person)})).For("me")
	must(me.AddOrder(ctx, "Tell me if my flight changes"))
	must(me.Look(ctx)) // A host that stays up calls Run instead.
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
