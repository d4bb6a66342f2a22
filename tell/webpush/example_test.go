package webpush_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/checkins/checkins/tell"
	"github.com/checkins/checkins/tell/webpush"
)

func Example() {
	// This stands in for the push service of a device that has unsubscribed.
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusGone)
	}))
	defer service.Close()

	keys, err := webpush.GenerateKeys() // once, and then kept
	if err != nil {
		log.Fatal(err)
	}
	teller, err := webpush.New(webpush.Options{
		Keys:         keys,
		Subscription: newDevice().subscription(service.URL), // the JSON that the page posted
		OnGone:       func(context.Context) { fmt.Println("drop the subscription") },
		AllowPrivate: true, // only because the stand-in is on this machine
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(teller.Tell(context.Background(), tell.Alert("Test", "Push works.", "you pressed Send a test")))
	// Output:
	// drop the subscription
	// the channel is gone: the device's push subscription has ended
}
