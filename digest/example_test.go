package digest_test

import (
	"context"
	"fmt"
	"log"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/checkin/store/memstore"
	"github.com/checkins/checkins/digest"
)

func Example() {
	ctx := context.Background()
	d, err := digest.New(digest.Options{})
	if err != nil {
		log.Fatal(err)
	}
	c, err := checkin.New(checkin.Options{Store: memstore.New(), Connect: checkin.Only(checkin.Person{}), Jobs: []checkin.Job{d}})
	if err != nil {
		log.Fatal(err)
	}
	memory := d.For(c.For("me"))
	for _, text := range []string{"Has two cats", "Has 2 cats", "Has 3 dogs"} {
		if _, err := memory.Remember(ctx, text); err != nil {
			log.Fatal(err)
		}
	}

	// While c.Run is running, this happens each night by itself.
	tidied, err := memory.Tidy(ctx)
	if err != nil {
		log.Fatal(err)
	}
	change := tidied.Changes[0]
	fmt.Printf("%s %q into %q\n", change.Kind, change.Before, change.After)

	change, err = memory.Undo(ctx, change.ID)
	fmt.Println(change.State, err)
	// Output:
	// merged ["Has two cats" "Has 2 cats"] into "Has 2 cats"
	// undone <nil>
}
