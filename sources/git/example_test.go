package git_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"

	"github.com/checkins/checkins/sources/git"
	"github.com/checkins/checkins/sources/sourcetest"
)

func Example() {
	dir, err := os.MkdirTemp("", "project")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	for _, args := range [][]string{{"init", "--initial-branch=main"}, {"commit", "--allow-empty", "--message=Release 2.0"}} {
		cmd := exec.Command("git", append([]string{"-c", "user.name=Ana", "-c", "user.email=ana@example.com"}, args...)...)
		cmd.Dir, cmd.Env = dir, []string{"GIT_CONFIG_NOSYSTEM=1"}
		if err := cmd.Run(); err != nil {
			log.Fatal(err)
		}
	}

	source, err := git.New(git.Options{Dir: dir, Branches: []string{"main"}})
	if err != nil {
		log.Fatal(err)
	}

	// A host gives the source to the check-in; here a driver plays that part.
	look, err := (&sourcetest.Driver{Source: source}).Drain(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(look.Things[0].From, "·", look.Things[0].Title)
	// Output: Ana <ana@example.com> · Release 2.0
}
