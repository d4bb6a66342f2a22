package main

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/checkin/guard"
	"github.com/checkins/checkins/checkin/routine"
	"github.com/checkins/checkins/checkin/store/filestore"
	"github.com/checkins/checkins/digest"
	"github.com/checkins/checkins/digest/briefs"
	"github.com/checkins/checkins/examples/bench/instant"
	"github.com/checkins/checkins/sources"
	"github.com/checkins/checkins/sources/maildir"
)

// local is the library in this process, wired as the server wires it, on a data
// folder that the server can then take over. So Go and HTTP are timed on the same records.
type local struct {
	db       *filestore.Store
	me       *checkin.Owner
	memory   *digest.Owner
	routines *routine.Owner
	guard    *guard.Owner
}

func openLocal(data string) (*local, error) {
	inbox := filepath.Join(data, "inbox")
	mail, mailErr := maildir.New(maildir.Options{Dir: inbox})
	overnight, digestErr := digest.New(digest.Options{})
	routines, routineErr := routine.New(routine.Options{Work: briefs.Work(briefs.Options{}), StartOff: true})
	if err := cmp.Or(mailErr, digestErr, routineErr, os.MkdirAll(inbox, 0o700)); err != nil {
		return nil, err
	}
	db, err := filestore.Open(filepath.Join(data, "checkins.db"))
	if err != nil {
		return nil, err
	}
	engine, engineErr := checkin.New(checkin.Options{
		Store: db, Models: instant.Models(), Jobs: []checkin.Job{routines, overnight},
		Connect: checkin.Only(checkin.Person{Sources: []sources.TriggerSource{mail}}),
	})
	guards, guardErr := guard.New(guard.Options{Store: db, Protected: []string{data}})
	if err := cmp.Or(engineErr, guardErr); err != nil {
		return nil, cmp.Or(err, db.Close())
	}
	me := engine.For("me")
	return &local{db, me, overnight.For(me), routines.For(me), guards.For(me.ID())}, nil
}
