// Folder looks once at a folder of mail, on the file store, with a model that answers at once.
// It prints how long that took and how many things it told, then waits for the end of its input,
// so that bench can read its peak memory.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"sync/atomic"
	"time"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/checkin/store/filestore"
	"github.com/checkins/checkins/examples/bench/instant"
	"github.com/checkins/checkins/sources"
	"github.com/checkins/checkins/sources/maildir"
	"github.com/checkins/checkins/tell"
)

func main() {
	state := flag.String("store", "", "the store's `file`")
	dir := flag.String("mail", "", "the `folder` of mail")
	flag.Parse()
	if err := look(context.Background(), *state, *dir); err != nil {
		log.Fatal(err)
	}
}

func look(ctx context.Context, state, dir string) error {
	db, err := filestore.Open(state)
	if err != nil {
		return err
	}
	defer db.Close()
	mail, err := maildir.New(maildir.Options{Dir: dir})
	if err != nil {
		return err
	}
	var told atomic.Int64
	counter := tell.Func("counter", func(_ context.Context, n tell.Notice) error {
		told.Add(int64(instant.Matches(n)))
		return nil
	})
	person := checkin.Person{Sources: []sources.TriggerSource{mail}, Tellers: []tell.Teller{counter}}
	engine, err := checkin.New(checkin.Options{Store: db, Models: instant.Models(), Connect: checkin.Only(person)})
	if err != nil {
		return err
	}
	me, began := engine.For("me"), time.Now()
	if _, err := me.AddOrder(ctx, instant.Order); err != nil {
		return err
	}
	if _, err := me.Look(ctx); err != nil {
		return err
	}
	fmt.Println(time.Since(began).Nanoseconds(), told.Load())
	_, err = io.Copy(io.Discard, os.Stdin)
	return err
}
