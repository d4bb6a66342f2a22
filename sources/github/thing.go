package github

import (
	"fmt"
	"strings"
	"time"

	gh "github.com/google/go-github/v93/github"

	"github.com/checkins/checkins/sources"
)

// thing is one update of a thread. A thread keeps its id, so the time is part of the thing's.
func thing(thread *gh.Notification, zone *time.Location) sources.Thing {
	subject, repo, updated := thread.GetSubject(), thread.GetRepository(), thread.GetUpdatedAt().Time
	id := fmt.Sprintf("%s@%d", thread.GetID(), updated.Unix())
	return sources.Thing{
		ID: id, Kind: sources.KindUpdate, From: repo.GetFullName(), Title: subject.GetTitle(),
		// The reason sticks to the thread, and need not describe this update.
		Text: fmt.Sprintf("GitHub notification: activity on this %s in %s, %s.\nWhy you follow it: %s.",
			subject.GetType(), repo.GetFullName(), updated.In(zone).Format("Mon 2 Jan 2006 15:04"),
			strings.ReplaceAll(thread.GetReason(), "_", " ")),
		Link: link(repo, subject), At: updated, Topics: []string{"github:" + thread.GetID()},
	}
}

// link turns the subject's API address into its page, or else gives the repository's.
func link(repo *gh.Repository, subject *gh.NotificationSubject) string {
	home := repo.GetHTMLURL()
	if !strings.HasPrefix(home, "https://") {
		return ""
	}
	_, rest, _ := strings.Cut(subject.GetURL(), "/repos/"+repo.GetFullName()+"/")
	switch kind, id, _ := strings.Cut(rest, "/"); kind {
	case "issues", "discussions":
		return home + "/" + rest
	case "pulls":
		return home + "/pull/" + id
	case "commits":
		return home + "/commit/" + id
	case "releases":
		return home + "/releases"
	}
	return home
}
