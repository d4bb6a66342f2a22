// Package schema derives the JSON Schemas of tool inputs and model answers from Go types.
package schema

import (
	"encoding/json"
	"fmt"

	"github.com/invopop/jsonschema"
)

// Of returns the schema of the struct T in the form that model services share: an object at
// the root, no references, fields in their declared order and no further properties.
//
// T must not be recursive. For strict modes it should hold only strings, booleans, integers,
// slices and structs, with no omitempty. Of panics if T's tags give a schema that is not JSON.
func Of[T any]() json.RawMessage {
	reflector := jsonschema.Reflector{Anonymous: true, DoNotReference: true}
	s := reflector.Reflect(new(T))
	s.Version = ""
	raw, err := json.Marshal(s)
	if err != nil {
		panic(fmt.Sprintf("schema of %T: %v", *new(T), err))
	}
	return raw
}
