package schema_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/checkins/checkins/internal/schema"
)

func TestOfIsSelfContainedStrictAndOrdered(t *testing.T) {
	type pick struct {
		Why     string `json:"why" jsonschema_description:"short, plain"`
		Verdict string `json:"verdict" jsonschema:"enum=yes,enum=no"`
	}
	type answer struct {
		Picks []pick `json:"picks"`
	}
	got := string(schema.Of[answer]())
	assert.JSONEq(t, `{"type":"object","additionalProperties":false,"required":["picks"],"properties":{
		"picks":{"type":"array","items":{"type":"object","additionalProperties":false,"required":["why","verdict"],
		"properties":{"why":{"type":"string","description":"short, plain"},"verdict":{"type":"string","enum":["yes","no"]}}}}}}`, got)
	assert.Less(t, strings.Index(got, `"why"`), strings.Index(got, `"verdict"`))
}
