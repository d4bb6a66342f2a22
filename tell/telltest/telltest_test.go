package telltest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/checkins/checkins/tell"
)

const (
	token = "s3cret"
	limit = 500
)

// fake is a sound channel until a test replaces one of its parts.
type fake struct {
	name   string
	render func(tell.Notice) string
	report func(error, tell.Notice) error
	deaf   bool
}

func sound() fake {
	return fake{
		name:   "fake",
		render: func(n tell.Notice) string { return n.Message(tell.Format{Limit: limit}) },
		report: func(err error, _ tell.Notice) error { return err },
	}
}

func (f fake) start(state State) Channel {
	var mu sync.Mutex
	var texts []string
	failures := map[State]error{
		Down: errors.New("down"), Unreachable: errors.New("unreachable"), Gone: tell.ErrGone, Refusing: tell.ErrRefused,
		Throttling: &tell.RetryError{After: Pause, Err: errors.New("slow down")},
	}
	deliver := func(ctx context.Context, n tell.Notice) error {
		if f.deaf {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
			defer cancel()
		}
		if state == Hanging {
			<-ctx.Done()
		}
		if err := errors.Join(ctx.Err(), failures[state]); err != nil {
			return f.report(err, n)
		}
		mu.Lock()
		defer mu.Unlock()
		texts = append(texts, f.render(n))
		return nil
	}
	received := func() []string { return slices.Clone(texts) }
	return Channel{Teller: tell.Func(f.name, deliver), Received: received, Limit: limit, Secrets: []string{token}}
}

func TestASoundChannelPasses(t *testing.T) {
	Run(t, func(_ *testing.T, state State) Channel { return sound().start(state) })
}

func TestABrokenChannelIsCaught(t *testing.T) {
	renders := func(render func(tell.Notice) string) func(*fake) { return func(f *fake) { f.render = render } }
	reports := func(report func(error, tell.Notice) error) func(*fake) { return func(f *fake) { f.report = report } }
	for _, tc := range []struct {
		fault   string
		breakIt func(*fake)
		caught  string
	}{
		{"secret name", func(f *fake) { f.name = "chat/" + token }, "has a name without secrets"},
		{"no why", renders(func(n tell.Notice) string { return n.Headline() + n.Note }), "delivers the news and why"},
		{"too long", renders(func(n tell.Notice) string { return n.Message(tell.Format{}) }), "fits the limit and keeps the why"},
		{"cuts the end", renders(func(n tell.Notice) string { return fmt.Sprintf("%.*s", limit, n.Message(tell.Format{})) }), "fits the limit and keeps the why"},
		{"raw text", renders(func(n tell.Notice) string { return strings.Join([]string{n.Title, n.Note, n.Why}, " ") }), "keeps a stranger's text as text"},
		{"swallows errors", reports(func(error, tell.Notice) error { return nil }), "retries after an outage"},
		{"gives up for good", reports(func(error, tell.Notice) error { return tell.ErrGone }), "retries when it cannot connect"},
		{"hides the pause", reports(func(err error, _ tell.Notice) error { return errors.New(err.Error()) }), "passes on a pause"},
		{"hides that it is gone", reports(func(err error, _ tell.Notice) error { return errors.New(err.Error()) }), "reports a channel that is gone"},
		{"secret in error", reports(func(err error, _ tell.Notice) error { return fmt.Errorf("%s: %w", token, err) }), "retries after an outage"},
		{"notice in error", reports(func(err error, n tell.Notice) error { return fmt.Errorf("%s: %w", n.Title, err) }), "reports a refused notice"},
		{"ignores cancelling", func(f *fake) { f.deaf = true }, "sends nothing once cancelled"},
		{"ignores deadlines", func(f *fake) { f.deaf = true }, "gives up when its time is up"},
	} {
		t.Run(tc.fault, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				broken := sound()
				tc.breakIt(&broken)
				p := promises()[slices.IndexFunc(promises(), func(p promise) bool { return p.name == tc.caught })]
				assert.Error(t, p.check(t.Context(), broken.start(p.state)))
				time.Sleep(time.Hour) // lets a deaf teller end
			})
		})
	}
}
