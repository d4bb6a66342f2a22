package briefs_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/checkin/routine"
	"github.com/checkins/checkins/judge"
	"github.com/checkins/checkins/judge/process"
)

func (w *world) observe(n int, text string) {
	w.t.Helper()
	_, err := w.Me.Observe(w.t.Context(), checkin.Observation{Source: "app", Payload: json.RawMessage(fmt.Sprintf(`{"n":%d,"text":%q}`, n, text))})
	require.NoError(w.t, err)
	w.Settle()
}

func TestTheTriageHandsOnOnlyWhatItPicked(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.model.Reply(process.HourlyCheckTriage, `{"escalate":[],"log":"A newsletter"}`, "```json\n{\"escalate\":[2,2]}\n```")
		w.model.Reply(process.HourlyCheck, "The server is down.")
		w.observe(1, "newsletter")
		logged := w.runNow(process.HourlyCheck)
		assert.Equal(t, routine.Logged, logged.Outcome)
		assert.Equal(t, "A newsletter", logged.Text)
		assert.Len(t, w.model.Prompts(), 1)

		w.observe(2, "receipt")
		w.observe(3, "server down")
		assert.Equal(t, "The server is down.", w.runNow(process.HourlyCheck).Text)
		assert.Equal(t, []string{"New change in app, Mon 3 Jan 12:00\n" + `{"n":3,"text":"server down"}`}, items(w.asked(process.HourlyCheck)))
		assert.Zero(t, w.pending())
	})
}

func TestAnUnclearTriageConsumesNothing(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.observe(1, "server down")
		for _, reply := range []string{"All fine", `{}`, `{"escalate":true}`, `{"escalate":[0]}`, `{"escalate":[2]}`} {
			w.model.Reply(process.HourlyCheckTriage, reply)
			assert.Equal(t, routine.Failed, w.runNow(process.HourlyCheck).Outcome, reply)
			assert.Equal(t, 1, w.pending())
		}
	})
}

func TestABacklogIsTriagedInBoundedBatches(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		const backlog = 300
		for n := range backlog {
			w.observe(n, strings.Repeat("long ", 200))
		}
		shown := func(prompts []judge.Prompt) (n int) {
			for _, p := range prompts {
				n += len(items(p))
			}
			return n
		}
		w.model.Reply(process.HourlyCheckTriage, `{"escalate":[]}`)
		w.runNow(process.HourlyCheck)
		require.Len(t, w.model.Prompts(), 8)
		assert.Equal(t, backlog-shown(w.model.Prompts()), w.pending())

		w.model.Reply(process.HourlyCheckTriage, `{"escalate":[]}`, "unreadable")
		assert.Equal(t, routine.Logged, w.runNow(process.HourlyCheck).Outcome)
		assert.Equal(t, backlog-shown(w.model.Prompts()[:9]), w.pending(), "the batch that failed stays pending")
	}, func(w *world) { w.context = 4_096 })
}
