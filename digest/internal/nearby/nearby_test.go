package nearby

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func places(hits []Hit) (list []int) {
	for _, hit := range hits {
		list = append(list, hit.At)
	}
	return list
}

func TestIndex(t *testing.T) {
	x := New([]string{
		"Likes green tea", "Likes chess", "likes green teas", "Has a dog",
		"Takes the early train from the old station on rainy mornings",
		"Takes the early train from the old station on rainy winter mornings",
	})
	assert.Equal(t, []int{1, 2}, places(x.Search("enjoys chess", 2)), "a rare word counts most")
	assert.Equal(t, []int{2}, places(x.Neighbours(0, 1)))
	assert.Empty(t, x.Neighbours(3, 3))
	assert.Equal(t, [][]int{{0, 2}, {4, 5}}, x.Twins())
}
