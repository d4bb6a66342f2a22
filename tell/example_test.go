package tell_test

import (
	"context"
	"fmt"

	"github.com/checkins/checkins/sources"
	"github.com/checkins/checkins/tell"
)

func ExampleMatch() {
	mail := sources.Thing{From: "Northwind Air <ops@northwind.example>", Title: "Your trip on Monday"}
	n := tell.Match(mail, "NW 402 now leaves at 14:05, see https://northwind.example/t", "Tell me if my flight changes")
	fmt.Println(n.Message(tell.Format{}))
	// Output:
	// Northwind Air ‹ops(at)northwind[.]example›: Your trip on Monday
	// NW 402 now leaves at 14:05, see (link removed)
	// Why you're hearing this: you asked “Tell me if my flight changes”
}

func ExampleFunc() {
	pager := tell.Func("pager", func(_ context.Context, n tell.Notice) error {
		_, err := fmt.Println(n.Body(tell.Format{Limit: 100}))
		return err
	})
	n := tell.Alert("Your mail cannot be read", "The sign-in expired on Monday, so no mail has been checked since then.", "nothing is watched")
	_ = pager.Tell(context.Background(), n)
	// Output:
	// The sign-in expired on Monday, so no mail has been chec…
	// Why you're hearing this: nothing is watched
}
