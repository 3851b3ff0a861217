import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics.pairwise import cosine_similarity

from svmqp import InputError, fit, hard_margin
from svmqp.kernels import Function
from svmqp.theory import spectrum_kernel

RNG = np.random.default_rng(0)
SEQUENCES = ["".join(RNG.choice(list("ACGT"), size)) for size in (1, 5, 9, 30, 60)]


@pytest.mark.parametrize("k", [1, 2, 4])
def test_it_is_the_inner_product_of_word_counts(k):
    counts = CountVectorizer(analyzer="char", ngram_range=(k, k)).fit_transform(SEQUENCES)
    assert np.array_equal(
        spectrum_kernel(SEQUENCES, k=k, normalise=False), (counts @ counts.T).toarray()
    )
    assert spectrum_kernel(SEQUENCES, k=k) == pytest.approx(cosine_similarity(counts))


def test_two_lists_give_a_block_of_the_gram_matrix():
    block = spectrum_kernel(SEQUENCES[3:], SEQUENCES[:3], k=2)
    assert block == pytest.approx(spectrum_kernel(SEQUENCES, k=2)[3:, :3])


def test_sequences_without_words_give_zeros():
    assert spectrum_kernel(["", "AB"]).tolist() == [[0, 0], [0, 0]]


def test_an_svm_takes_it_as_a_function():
    kernel = Function(spectrum_kernel, vectorised=True)
    model = fit(hard_margin(["AAAAC", "GGGGT"], ["a", "g"], kernel=kernel))
    assert model.predict(["TGGG", "CAAA"]).tolist() == ["g", "a"]


@pytest.mark.parametrize("sequences", ["MKV", [], ["MKV", None], 3])
def test_anything_but_a_list_of_strings_is_refused(sequences):
    with pytest.raises(InputError, match="list of strings"):
        spectrum_kernel(sequences)


def test_limits():
    with pytest.raises(InputError, match="k=0"):
        spectrum_kernel(SEQUENCES, k=0)
    with pytest.raises(InputError, match="1 GiB"):
        spectrum_kernel(["A"] * 20_000)
