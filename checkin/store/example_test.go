package store_test

import (
	"context"
	"fmt"
	"log"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/checkin/store"
	"github.com/checkins/checkins/checkin/store/memstore"
)

func ExampleMove() {
	ctx := context.Background()
	annaIn := func(s store.Store) *checkin.Owner {
		c, err := checkin.New(checkin.Options{Store: s, Connect: checkin.Only(checkin.Person{})})
		if err != nil {
			log.Fatal(err)
		}
		return c.For("anna")
	}
	from, to := memstore.New(), memstore.New() // a file and PostgreSQL, in a real host
	if _, err := annaIn(from).AddOrder(ctx, "Tell me if my flight changes"); err != nil {
		log.Fatal(err)
	}

	if err := store.Move(ctx, from, to, "anna"); err != nil {
		log.Fatal(err)
	}
	list, err := annaIn(to).Orders(ctx)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(list[0].Text)
	// Output: Tell me if my flight changes
}
