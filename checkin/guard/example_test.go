package guard_test

import (
	"context"
	"fmt"
	"log"

	"github.com/checkins/checkins/checkin/guard"
	"github.com/checkins/checkins/checkin/store/memstore"
)

func Example() {
	g, err := guard.New(guard.Options{Store: memstore.New()})
	if err != nil {
		log.Fatal(err)
	}
	for _, command := range []string{"git status", "git push", "env sh -c 'rm -fr build'"} {
		v, err := g.For("me").Check(context.Background(), guard.Action{Tool: guard.Shell, Command: command})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s: %s\n", v.Decision, v.Reason)
	}
	// Output:
	// allow: it only reads, and no secret
	// ask: "git push" is not known to be read-only, so Safe mode asks first
	// block: rm -r deletes recursively
}

func ExampleOwner_Request() {
	g, err := guard.New(guard.Options{Store: memstore.New()})
	if err != nil {
		log.Fatal(err)
	}
	ctx, me := context.Background(), g.For("me")
	action := guard.Action{Tool: guard.CreateRoutine, Input: []byte(`{"cron": "0 9 * * 1"}`)}

	asked, _ := me.Request(ctx, action)
	if _, err := me.Answer(ctx, asked.ApprovalID, true); err != nil { // on the person's click
		log.Fatal(err)
	}
	approved, _ := me.Request(ctx, action)
	again, _ := me.Request(ctx, action)
	fmt.Println(asked.Decision, approved.Decision, again.Decision)
	// Output: ask allow ask
}
