//! A small cache for pure questions that come up again and again.

/// The latest answers to questions that are asked in `WORDS` numbers, not all zero. Each question has one place.
pub struct Memo<Answer, const WORDS: usize, const PLACES: usize> {
    places: Box<[Place<Answer, WORDS>; PLACES]>,
}

#[derive(Clone, Copy)]
#[repr(align(16))]
struct Place<Answer, const WORDS: usize>([u64; WORDS], Answer);

impl<Answer: Copy + Default, const WORDS: usize, const PLACES: usize> Default for Memo<Answer, WORDS, PLACES> {
    fn default() -> Self {
        let places = vec![Place([0; WORDS], Answer::default()); PLACES].try_into();
        Memo { places: places.unwrap_or_else(|_| unreachable!("the lengths agree")) }
    }
}

impl<Answer: Copy + Default, const WORDS: usize, const PLACES: usize> Memo<Answer, WORDS, PLACES> {
    #[inline(always)]
    fn place(question: [u64; WORDS]) -> usize {
        const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;
        let mixed = (0..).zip(question).fold(0, |all, (index, word)| all ^ word.rotate_left(19 * index));
        let hash = (mixed ^ mixed >> 32).wrapping_mul(MIXER);
        (hash >> (u64::BITS - PLACES.ilog2())) as usize
    }

    /// The answer, if it is still known.
    #[inline(always)]
    pub fn get(&self, question: [u64; WORDS]) -> Option<Answer> {
        let Place(asked, answer) = &self.places[Self::place(question)];
        asked.iter().zip(question).all(|(&old, new)| old == new).then_some(*answer)
    }

    /// Keeps an answer, and forgets the one that had its place.
    #[inline]
    pub fn set(&mut self, question: [u64; WORDS], answer: Answer) {
        debug_assert!(question != [0; WORDS]);
        self.places[Self::place(question)] = Place(question, answer);
    }

    /// Forgets every answer.
    pub fn clear(&mut self) {
        self.places.fill(Place([0; WORDS], Answer::default()));
    }
}
