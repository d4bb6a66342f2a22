package file_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/checkins/checkins/tell"
	"github.com/checkins/checkins/tell/file"
)

func Example() {
	folder, _ := os.MkdirTemp("", "notices")
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "told.jsonl")

	teller, err := file.New(file.Options{Path: path})
	if err != nil {
		log.Fatal(err)
	}
	notice := tell.Notice{ID: "n1", Kind: tell.KindMatch, Title: "Your trip", Note: "Now at 14:05", Why: "You asked"}
	if err := teller.Tell(context.Background(), notice); err != nil {
		log.Fatal(err)
	}
	written, _ := os.ReadFile(path)
	fmt.Print(string(written))
	// Output:
	// {"id":"n1","kind":"match","title":"Your trip","note":"Now at 14:05","why":"You asked","silent":false,"at":"0001-01-01T00:00:00Z"}
}
