package checkin

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/checkins/checkins/sources"
	"github.com/checkins/checkins/tell"
)

const connectTimeout = 20 * time.Second

// Person is what the host knows of one owner.
type Person struct {
	// Zone is used until the person sets their own. With neither, there are no quiet hours.
	Zone *time.Location
	// Sources and Tellers each need names that differ.
	Sources []sources.TriggerSource
	Tellers []tell.Teller
	// Paused stops automatic looks. Nothing is lost, and a look on request still works.
	Paused bool
}

func (o *Owner) connect(ctx context.Context) (Person, error) {
	person, err := bounded(ctx, connectTimeout, func(ctx context.Context) (Person, error) {
		return o.engine.opts.Connect(ctx, o.id)
	})
	if err == nil {
		err = errors.Join(checkNames(person.Sources), checkNames(person.Tellers))
	}
	if err != nil {
		return Person{}, fmt.Errorf("connecting the person's accounts: %w", err)
	}
	return person, nil
}

type named interface{ Name() string }

// checkNames refuses a shared name, which would make two things share one cursor or one delivery.
func checkNames[T named](all []T) error {
	for i, one := range all {
		if named(one) == nil || one.Name() == "" {
			return fmt.Errorf("number %d is nil or has no name", i+1)
		}
		if _, taken := byName(all[:i], one.Name()); taken {
			return fmt.Errorf("two are named %q: give each its own name", one.Name())
		}
	}
	return nil
}

func byName[T named](all []T, name string) (found T, ok bool) {
	for _, one := range all {
		if one.Name() == name {
			return one, true
		}
	}
	return found, false
}

func names[T named](all []T) []string {
	list := make([]string, len(all))
	for i, one := range all {
		list[i] = one.Name()
	}
	return list
}
