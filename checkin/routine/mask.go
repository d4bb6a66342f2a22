package routine

import (
	"encoding/json"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/internal/inert"
	"github.com/checkins/checkins/sources"
)

// masked hides one-time codes and PINs, since what a routine reads goes to a model or an assistant.
func masked(thing sources.Thing) sources.Thing {
	inert.MaskTogether(&thing.Title, &thing.Text)
	thing.Links = nil // A sign-in link is a code too.
	return thing
}

// maskedObservation is [masked] for one that holds a source's thing. A host's own payload has a shape of its own.
func maskedObservation(ob checkin.Observation) (_ checkin.Observation, err error) {
	var seen checkin.ObservedThing
	if !ob.Polled || json.Unmarshal(ob.Payload, &seen) != nil {
		return ob, nil
	}
	thing := masked(sources.Thing{Title: seen.Title, Text: seen.Text})
	seen.Title, seen.Text = thing.Title, thing.Text
	ob.Payload, err = json.Marshal(seen)
	return ob, err
}
