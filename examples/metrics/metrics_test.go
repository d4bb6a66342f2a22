package main

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/checkins/checkins/checkin/checkintest"
	"github.com/checkins/checkins/judge"
)

func TestWhatHappensIsExportedWithoutNames(t *testing.T) {
	registry := prometheus.NewRegistry()
	checkintest.Run(t, func(t *testing.T, h *checkintest.Harness) {
		h.Judge.Match("delayed", "flight")
		h.Judge.Cost = 0.25
		h.Judge.Script(func(_ context.Context, q judge.Question) (judge.Answer, error) {
			answer := h.Judge.ByRules(q)
			answer.Usage = judge.Usage{InputTokens: 700, OutputTokens: 30}
			return answer, nil
		})
		h.Inbox.Add(checkintest.Mail("Northwind Air", "Your flight", "NW 402 is delayed"))
		anna := h.Engine.For("anna@example.com")
		_, err := anna.AddOrder(t.Context(), "Tell me if my flight changes")
		require.NoError(t, err)
		h.Settle()
		h.Inbox.Fail(errors.New("the mailbox is down"))
		_, err = anna.Look(t.Context())
		require.NoError(t, err)

		page := httptest.NewRecorder()
		promhttp.HandlerFor(registry, promhttp.HandlerOpts{}).ServeHTTP(page, httptest.NewRequest(http.MethodGet, "/metrics", nil))
		for _, line := range []string{
			`checkins_events_total{kind="look",result="ok"} 1`,
			`checkins_events_total{kind="look",result="error"} 1`,
			`checkins_events_total{kind="failure",result="error"} 1`,
			`checkins_events_total{kind="notice",result="ok"} 1`,
			`checkins_duration_seconds_count{kind="look"} 2`,
			`checkins_things_total{kind="question"} 1`,
			`checkins_tokens_total{direction="input",process="checkin"} 700`,
			`checkins_tokens_total{direction="output",process="checkin"} 30`,
			`checkins_cost_dollars_total{process="checkin"} 0.25`,
		} {
			assert.Contains(t, page.Body.String(), line+"\n")
		}
		for _, name := range []string{anna.ID(), h.Inbox.Name(), h.Phone.Name()} {
			assert.NotContains(t, page.Body.String(), name)
		}
	}, func(h *checkintest.Harness) { h.Options.OnEvent = newMetrics(registry).hear })
}
