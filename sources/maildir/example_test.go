package maildir_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/checkins/checkins/sources/maildir"
	"github.com/checkins/checkins/sources/sourcetest"
)

func Example() {
	dir, err := os.MkdirTemp("", "inbox")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	if err := os.WriteFile(filepath.Join(dir, "trip.eml"), []byte("Subject: Your trip\n\nBoarding is at 14:05.\n"), 0o600); err != nil {
		log.Fatal(err)
	}

	source, err := maildir.New(maildir.Options{Dir: dir})
	if err != nil {
		log.Fatal(err)
	}
	// A host gives the source to the check-in. Here a driver plays that part.
	look, err := (&sourcetest.Driver{Source: source}).Drain(context.Background())
	fmt.Println(look.Titles(), err)
	// Output: [Your trip] <nil>
}
