package memstore_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/checkins/checkins/checkin/store"
	"github.com/checkins/checkins/checkin/store/memstore"
	"github.com/checkins/checkins/checkin/store/storetest"
)

func TestContract(t *testing.T) {
	storetest.Run(t, func(*testing.T) store.Store { return memstore.New() })
}

func Example() {
	ctx, db := context.Background(), memstore.New()
	create := []store.Write{{Key: "greeting", If: store.Absent, Value: []byte("hello")}}
	_, first := db.Commit(ctx, "anna", create)
	_, second := db.Commit(ctx, "anna", create)
	fmt.Println(first)
	fmt.Println(second)
	// Output:
	// <nil>
	// key "greeting": a record changed meanwhile
}
