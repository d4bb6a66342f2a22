package main

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/checkins/checkins/checkin"
)

// metrics turns the engine's events into Prometheus series. No label holds an owner's id, or
// the name of a source or a channel, which may be an address and differs from person to person.
type metrics struct {
	events, things, tokens, dollars *prometheus.CounterVec
	seconds                         *prometheus.HistogramVec
}

func newMetrics(registry prometheus.Registerer) *metrics {
	factory := promauto.With(registry)
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return factory.NewCounterVec(prometheus.CounterOpts{Namespace: "checkins", Name: name, Help: help}, labels)
	}
	return &metrics{
		events:  counter("events_total", "Looks, peeks, questions, notices, jobs and failures.", "kind", "result"),
		things:  counter("things_total", "Things found by looks and peeks, asked about, or sent.", "kind"),
		tokens:  counter("tokens_total", "Tokens used by model calls.", "process", "direction"),
		dollars: counter("cost_dollars_total", "What model calls cost.", "process"),
		seconds: factory.NewHistogramVec(prometheus.HistogramOpts{
			Namespace: "checkins", Name: "duration_seconds", Help: "How long each step took.",
			Buckets: prometheus.ExponentialBuckets(0.001, 4, 10),
		}, []string{"kind"}),
	}
}

// hear is the engine's Options.OnEvent.
func (m *metrics) hear(e checkin.Event) {
	kind, result := string(e.Kind), "ok"
	if e.Err != nil {
		result = "error"
	}
	m.events.WithLabelValues(kind, result).Inc()
	if e.Kind == checkin.EventFailure {
		return
	}
	// A clock that is set back can make a duration negative.
	m.seconds.WithLabelValues(kind).Observe(max(e.Duration, 0).Seconds())
	m.things.WithLabelValues(kind).Add(float64(e.Things))
	if e.Kind == checkin.EventQuestion {
		// A question's name is its process key, and those are the host's own few. A counter panics below zero.
		m.tokens.WithLabelValues(e.Name, "input").Add(float64(max(e.Usage.InputTokens, 0)))
		m.tokens.WithLabelValues(e.Name, "output").Add(float64(max(e.Usage.OutputTokens, 0)))
		m.dollars.WithLabelValues(e.Name).Add(float64(max(e.Cost, 0)))
	}
}
