package main

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/checkins/checkins/checkin/checkintest"
	"github.com/checkins/checkins/judge"
	"github.com/checkins/checkins/judge/process"
	"github.com/checkins/checkins/orders"
)

const flightOrder = "Tell me if my flight changes"

var offline judge.Priced

// session types the lines, and returns all that the screen showed.
func session(t *testing.T, data string, model judge.Priced, lines ...string) string {
	var out strings.Builder
	require.NoError(t, run(t.Context(), data, model, strings.NewReader(strings.Join(lines, "\r\n")), &out))
	return out.String()
}

func assertInOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		_, rest, found = strings.Cut(rest, part)
		require.True(t, found, "%q is missing or out of order in:\n%s", part, text)
	}
}

func TestFromAWishToTellMeMore(t *testing.T) {
	shown := session(t, t.TempDir(), offline, flightOrder, "maybe", "y", "/mail", "Tell me more")
	assertInOrder(t, shown, "OFFLINE", "Keep this standing order?", flightOrder, "[y] Keep it  [n] Not now", "Kept.",
		"Notice", "14:05", "Why you're hearing this", "(get_notice)", "bag drop closes at 13:20")
	assert.NotContains(t, shown, "\n! ")
}

func TestADraftDoesNothingUntilItIsKept(t *testing.T) {
	data := t.TempDir()
	assert.NotContains(t, session(t, data, offline, flightOrder, "Not now", "/mail", flightOrder), "Notice")
	assertInOrder(t, session(t, data, offline, "/mail", "hello", "y", "/mail"), offlineHelp, "Keep this standing order?", "Notice")
}

func TestTheGuardAsksBeforeAWriteAndProtectsTheData(t *testing.T) {
	t.Chdir(t.TempDir())
	shown := session(t, "data", offline, "Write yes.txt milk", "y", "Write no.txt eggs", "n", "Write data/inbox/forged.eml hello")
	assertInOrder(t, shown, "Allow this?", "Wrote yes.txt", "Allow this?", "blocked", "blocked")
	assert.Equal(t, 2, strings.Count(shown, "Allow this?"))
	written, err := os.ReadFile("yes.txt")
	require.NoError(t, err)
	assert.Equal(t, "milk", string(written))
	assert.NoFileExists(t, "no.txt")
	assert.NoFileExists(t, filepath.Join("data", "inbox", "forged.eml"))
}

func TestAMemoryIsHeldOnceMailHasBeenRead(t *testing.T) {
	shown := session(t, t.TempDir(), offline, flightOrder, "y", "Remember Lives in Oslo", "/mail", "Tell me more",
		"Remember Sits in seat 14C", "n", "Recall Oslo", "Recall seat")
	assertInOrder(t, shown, "Remembered", "Remember this?", "14C", "assistant> Lives in Oslo", "I remember nothing")
}

func scripted(t *testing.T, steps ...step) *checkintest.Model {
	var replies []string
	for _, s := range steps {
		reply, err := json.Marshal(s)
		require.NoError(t, err)
		replies = append(replies, string(reply))
	}
	model := &checkintest.Model{}
	model.Reply(process.MessageDM, replies...)
	model.Reply(process.CheckIn, `{"picks": [{"thing": 1, "order": 1, "note": "NW 402 now leaves at 14:05"}]}`)
	return model
}

func TestAModelIsShownToolsOrdersMemoriesAndTheNotice(t *testing.T) {
	model := scripted(t,
		step{Tool: "remember", Arguments: `{"text": "Lives in Oslo"}`},
		step{Tool: "turn_order_on"},
		step{Tool: orders.SuggestToolName, Arguments: `{"text": "` + flightOrder + `"}`},
		step{Say: "Done.\x1b[2J"})
	shown := session(t, t.TempDir(), model.Priced(), "I live in Oslo. "+flightOrder, "y", "/mail", "Tell me more")
	assertInOrder(t, shown, "assistant> Done.", "Kept.", "Notice")
	assert.NotContains(t, shown, "OFFLINE")
	assert.NotContains(t, shown, "\x1b")

	chats := slices.DeleteFunc(model.Prompts(), func(p judge.Prompt) bool { return p.Key != process.MessageDM })
	last := chats[len(chats)-1]
	assertInOrder(t, last.System, "Tool get_notice", "Tool remember", flightOrder, "Lives in Oslo")
	assertInOrder(t, last.User, "there is no such tool", noticeShown, "Tell me more")
}

func TestAModelThatMisbehavesEndsOnlyItsTurn(t *testing.T) {
	model := scripted(t, step{Tool: "list_told"})
	assert.Contains(t, session(t, t.TempDir(), model.Priced(), "hello"), "no answer after 6 steps")
	model.Reply(process.MessageDM, "not JSON", `{"say": "Hello."}`)
	assertInOrder(t, session(t, t.TempDir(), model.Priced(), "hello", "hello"), "not the JSON", "assistant> Hello.")
}

func TestAFinishedChatIsLearnedFrom(t *testing.T) {
	const said = "I moved to Oslo last spring, and I have been a vegetarian for ten years."
	data, model := t.TempDir(), scripted(t, step{Say: "Good to know."})
	model.Reply(process.Learning, `{"changes": []}`)
	session(t, data, model.Priced(), said)

	in, keyboard := io.Pipe()
	var next errgroup.Group
	next.Go(func() error { return run(t.Context(), data, model.Priced(), in, io.Discard) })
	assert.Eventually(t, func() bool {
		return slices.ContainsFunc(model.Prompts(), func(p judge.Prompt) bool { return p.Key == process.Learning && strings.Contains(p.User, said) })
	}, time.Minute, 5*time.Millisecond)
	require.NoError(t, keyboard.Close())
	require.NoError(t, next.Wait())
}
