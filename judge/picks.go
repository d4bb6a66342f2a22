package judge

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/checkins/checkins/internal/schema"
)

// maxNote bounds a note generously; it is cut to its shown length when it is told.
const maxNote = 500

// verdict is the answer that the model is asked for, with P as one pick.
type verdict[P any] struct {
	Picks []P `json:"picks"`
}

type askedPick struct {
	Thing int    `json:"thing"`
	Order int    `json:"order"`
	Note  string `json:"note"`
}

var answerSchema = sync.OnceValue(schema.Of[verdict[askedPick]])

// repeatSchema is for a question with earlier news, so that no other pays for its field.
var repeatSchema = sync.OnceValue(schema.Of[verdict[struct {
	askedPick
	Repeat bool `json:"repeat"`
}]])

// boundedSchema allows only the numbers that a question has. It costs a few dozen tokens,
// and keeps a small model, whose server enforces it, from naming what does not exist.
func boundedSchema(things, orders int) json.RawMessage {
	bounded := string(answerSchema())
	for field, count := range map[string]int{"thing": things, "order": orders} {
		numbers := make([]string, count)
		for i := range numbers {
			numbers[i] = strconv.Itoa(i + 1)
		}
		opening := `"` + field + `":{`
		bounded = strings.Replace(bounded, opening, opening+`"enum":[`+strings.Join(numbers, ",")+"],", 1)
	}
	return json.RawMessage(bounded)
}

// readPicks checks each pick by itself, so that a bad one costs no good one.
func readPicks(text string, q Question, b boundary) (picks []Pick, invalid int, err error) {
	found, alone := findJSON(withoutReasoning(text))
	if found != "" && !alone && strings.Contains(squeezed(b.list(q.Things)), squeezed(found)) {
		return nil, 0, fmt.Errorf("%w: it only quoted a thing", ErrUnreadable)
	}
	v, err := ReadJSON[verdict[json.RawMessage]](found)
	if err != nil {
		return nil, 0, err
	}
	if v.Picks == nil {
		return nil, 0, fmt.Errorf("%w: it had no list of picks", ErrUnreadable)
	}
	for _, raw := range v.Picks {
		pick, ok := readPick(raw, q)
		switch {
		case !ok:
			invalid++
		case !slices.ContainsFunc(picks, func(p Pick) bool { return p.Thing == pick.Thing }):
			pick.Note = b.line(withoutReasoning(pick.Note), maxNote)
			picks = append(picks, pick)
		}
	}
	return picks, invalid, nil
}

// readPick also takes 1.0 and "1", which models write when no schema binds them.
func readPick(raw json.RawMessage, q Question) (Pick, bool) {
	var loose struct {
		Thing, Order json.Number
		Note, Repeat json.RawMessage
	}
	if json.Unmarshal(raw, &loose) != nil {
		return Pick{}, false
	}
	thing, thingOK := index(loose.Thing, len(q.Things))
	order, orderOK := index(loose.Order, len(q.Orders))
	pick := Pick{Thing: thing, Order: order, Repeat: string(loose.Repeat) == "true" && q.Told[thing] != ""}
	_ = json.Unmarshal(loose.Note, &pick.Note) // a match without a note is still news
	return pick, thingOK && orderOK
}

func index(number json.Number, count int) (int, bool) {
	n, err := number.Float64()
	if err != nil || n != math.Trunc(n) || n < 1 || n > float64(count) {
		return 0, false
	}
	return int(n) - 1, true
}

func squeezed(s string) string { return strings.Join(strings.Fields(s), "") }
