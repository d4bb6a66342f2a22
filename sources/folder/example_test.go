package folder_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/checkins/checkins/sources/folder"
	"github.com/checkins/checkins/sources/sourcetest"
)

func Example() {
	dir, err := os.MkdirTemp("", "notes")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	source, err := folder.New(folder.Options{Dir: dir})
	if err != nil {
		log.Fatal(err)
	}

	// A host gives the source to the check-in; here a driver plays that part.
	driver := &sourcetest.Driver{Source: source}
	for _, text := range []string{"# Vienna\nHotel Adler\n", "# Vienna\nHotel Adler\nTrain at 9:10\n"} {
		if err := os.WriteFile(filepath.Join(dir, "trip.md"), []byte(text), 0o600); err != nil {
			log.Fatal(err)
		}
		look, err := driver.Drain(context.Background())
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(look.Things[0].Text)
	}
	// Output:
	// New or changed note, in whole:
	// # Vienna
	// Hotel Adler
	// Added under “Vienna”:
	// Train at 9:10
}
