package tools_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/checkin/store/memstore"
	"github.com/checkins/checkins/checkin/tools"
	"github.com/checkins/checkins/orders"
)

func ExampleFor() {
	c, err := checkin.New(checkin.Options{Store: memstore.New(), Connect: checkin.Only(checkin.Person{})})
	if err != nil {
		log.Fatal(err)
	}
	showCard := func(draft orders.Order) { fmt.Printf("Keep this %s? %s\n", draft.State, draft.Text) }

	// The agent loop gives each tool's Name, Description and Schema to its model.
	byName := map[string]tools.Tool{}
	for _, tool := range tools.For(c.For("me"), tools.Turn{Chat: "chat-1", Attended: true, OnDraft: showCard}) {
		byName[tool.Name] = tool
	}

	// It then passes the model's arguments on, and the result or the error's text back.
	arguments := json.RawMessage(`{"text": "Tell me if my flight changes"}`)
	if _, err := byName["suggest_standing_order"].Call(context.Background(), arguments); err != nil {
		log.Fatal(err)
	}
	// Output: Keep this draft? Tell me if my flight changes
}
