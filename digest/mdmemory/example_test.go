package mdmemory_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/checkins/checkins/digest"
	"github.com/checkins/checkins/digest/mdmemory"
)

func Example() {
	dir, err := os.MkdirTemp("", "memory")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "MEMORY.md")
	if err := os.WriteFile(path, []byte("# Memory\n\n* Likes tea\n\nLast checked in May.\n"), 0o600); err != nil {
		log.Fatal(err)
	}

	// Return file from digest.Options.Memory to have it tidied and added to.
	file, err := mdmemory.New(mdmemory.Options{Path: path})
	if err != nil {
		log.Fatal(err)
	}
	if err := file.Apply(context.Background(), digest.Edit{Add: []digest.Entry{{Text: "Lives in Ghent"}}}); err != nil {
		log.Fatal(err)
	}
	saved, _ := os.ReadFile(path)
	fmt.Print(string(saved))
	// Output:
	// # Memory
	//
	// * Likes tea
	// * Lives in Ghent
	//
	// Last checked in May.
}
