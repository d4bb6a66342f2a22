package digest_test

import (
	"context"
	"fmt"
	"log"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/checkin/checkintest"
	"github.com/checkins/checkins/checkin/store/memstore"
	"github.com/checkins/checkins/digest"
	"github.com/checkins/checkins/judge"
	"github.com/checkins/checkins/judge/process"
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

func ExampleOwner_HandOver() {
	ctx := context.Background()
	model := &checkintest.Model{}
	model.Reply(process.Learning, `{"changes": [{"action": "add", "kind": "fact", "text": "Lives in Lisbon", "quote": "I live in Lisbon"}]}`)
	d, err := digest.New(digest.Options{})
	if err != nil {
		log.Fatal(err)
	}
	c, err := checkin.New(checkin.Options{
		Store: memstore.New(), Connect: checkin.Only(checkin.Person{}),
		Models: judge.Tiers{Lite: model.Priced()}, Jobs: []checkin.Job{d},
	})
	if err != nil {
		log.Fatal(err)
	}
	memory := d.For(c.For("me"))

	chat := digest.Conversation{ID: "chat-1", Messages: []digest.Message{{Role: digest.RoleUser, Text: "I live in Lisbon. Any good walks?"}}}
	if err := memory.HandOver(ctx, chat); err != nil {
		log.Fatal(err)
	}
	if err := c.Tick(ctx); err != nil {
		log.Fatal(err)
	}
	note, err := memory.Note(ctx)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(note.Lines[0].Text)
	// Output: Learned “Lives in Lisbon”
}
