package riverrun_test

import (
	"context"
	"fmt"
	"log"
	"maps"
	"os"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/riverqueue/river"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/checkin/riverrun"
	"github.com/checkins/checkins/checkin/store/memstore"
	"github.com/checkins/checkins/checkin/store/sqlstore"
	"github.com/checkins/checkins/judge/words"
)

// accounts stands for the host's own lookup of what a person has connected.
func accounts(context.Context, string) (checkin.Person, error) { return checkin.Person{}, nil }

// Every node runs this same program.
func ExampleRun() {
	ctx := context.Background()
	pool, err := pgxpool.New(ctx, os.Getenv("DATABASE_URL"))
	if err != nil {
		log.Fatal(err)
	}
	records, err := sqlstore.Open(ctx, stdlib.OpenDBFromPool(pool))
	if err != nil {
		log.Fatal(err)
	}
	engine, err := checkin.New(checkin.Options{Store: records, Judge: words.New(), Connect: accounts})
	if err != nil {
		log.Fatal(err)
	}
	if err := riverrun.Run(ctx, engine, pool, riverrun.Options{}); err != nil {
		log.Fatal(err)
	}
}

func ExampleRegister() {
	engine, err := checkin.New(checkin.Options{Store: memstore.New(), Judge: words.New(), Connect: accounts})
	if err != nil {
		log.Fatal(err)
	}
	config := &river.Config{Queues: map[string]river.QueueConfig{"invoices": {MaxWorkers: 10}}}
	if err := riverrun.Register[pgx.Tx](config, engine, riverrun.Options{Workers: 500}); err != nil {
		log.Fatal(err)
	}
	// The host goes on to river.NewClient(driver, config), as before.
	fmt.Println(slices.Sorted(maps.Keys(config.Queues)))
	// Output: [checkins checkins_dispatch invoices]
}
