"""The constants that tune `--method auto`, each with its reason. One set serves all data."""

FEWEST_ROWS_TO_TUNE = 100  # below, the held-out loss is too noisy to choose by

# The sample. Tuning takes time in proportion to each of these, and gains little beyond them.
MOST_ROWS = 150_000
MOST_SCORES = 400_000  # rows times classes
MOST_VALUES = 2_500_000  # rows times features
MOST_WORDS = 1_000_000  # of 4 bytes each
MOST_WORD_SCORES = 12_000_000  # words times classes
FEWEST_ROWS = 200  # whatever those bounds say: fewer could not weigh even a few terms
RARE_CLASS_ROWS = 200  # a class gets so many if it has them, or its weights would be guesses

# Copies
LIKELY_REPEATS = 0.1  # a row that chance would give fewer twins has only copies
FEWEST_DIFFERENT_ROWS = 50  # a table with fewer has simply used up its possible rows

# Periods and groups that are held out whole
PERIODS = 10  # fewer would judge on fewer rows; more would let a row see its near neighbours
GROUP_FOLDS = 10  # a row then has the evidence of nearly all other groups
GROUP_FOLDS_OF_A_PERIOD = 4  # fewer, since each block keeps counts of its own
CLOCK_SHARE = 0.8  # of the variance of the period. Quarters in a year explain 0.94, seasons less
NEARLY_ALL = 0.9  # of the rows to score: if so many are later or of new groups, all are taken to be
SOME_NEW = 0.2  # a smaller share of new groups hardly moves a weight
FEWEST_GROUPS = 10  # fewer values are a fixed list, not a stream of customers
MOST_SINGLE = 0.5  # where more rows are alone in their group, leaving one out is right already
LATE_PERIODS = 0.7  # with groups too, rules are judged from there on; later would leave few rows
LEVEL_DAMPING = 4  # as if a period's level were known to within about 1
LEVEL_STEPS = 6  # levels have settled by then
MEMORIES = (1.0, 0.7, 0.4, 0.1)  # a period's weight in a forecast, beside that of the next one
HORIZON = 3  # periods; a model is mostly used for a fraction of the time that it was trained on
CLEAR_TREND = 1.5  # so many times smaller must the errors be for old periods to be forgotten

# Smoothing. The grids are coarse, since the loss is flat between neighbours.
CELL_ALPHAS = (0.1, 0.3, 1, 3, 10, 50)
SINGLE_BLURS: tuple[float, ...] = (0, 0.5, 1, 2, 4)
CONJUNCTION_BLURS = (0, 0.5, 0.8)  # their bins are wide already
FEWEST_BLURRED_BINS = 4  # with fewer, every bin is every other's neighbour
MOST_SMOOTHED_FEATURES = 300  # of more, only those with a weight of their own search the grid
PLAIN_ALPHA, PLAIN_BLUR = 10, 2.0  # for the others, which tell little and so need much smoothing
MOST_COMPARED_SCORES = 40_000  # rows times classes: enough to choose from a grid
WORD_ALPHAS = (0.03, 0.3, 1.5)  # a mix of these can weigh rare and common words differently
WORD_COMPLEMENT_ALPHA = 0.5  # complements pool classes, so one middling value serves
STEM_CHARACTERS = 4  # joins most inflections of a word, in many languages, without a stemmer
RUN_CHARACTERS = 4  # shorter runs are in every text, and longer ones are nearly words
RUN_ALPHAS = (0.1, 1.0)  # runs are commoner than words, so their smoothing matters less

# Corrections of a text's keys
RIDGE = 0.6  # for rows of length 1; the loss is flat from a third to three times this
RIDGE_PASSES = 8  # the classes' scores have settled by then
RIDGE_FOLDS = 5  # their models have most of the rows, and so are nearly as good as the last
RIDGE_GAIN = 4.0  # turns a change of probability at even odds into one of log odds
EXCESSES_PER_COUNT = 3  # more would slow scoring, and change no prediction

# Numbers
FINE_BINS = 24  # with blurring, more bins follow a smooth curve no better
CONJUNCTION_BINS = (3, 8)  # a table of two or three axes must keep rows in each cell
CANDIDATE_CUTS = 128  # a cut is then off by under 1% of the rows
MOST_SUPERVISED_CUTS = 40  # each costs scoring time; real columns rarely earn ten
MOST_SUPERVISED_NUMBERS = 150  # among more, the search takes long and mostly finds luck
SUPERVISED_CUT_COST = 2  # in log likelihood: such cuts saw the rows that judge them
BLOCK_CUT_COST = 0.04  # of the gain too, where rows share the luck of their period or group
MOST_AXIS_VALUES = 48  # of a category in a conjunction; rarer values would leave cells empty

# Joint Gaussians
JOINT_WIDTH = 20  # scoring takes time in the square of it
MOST_JOINT_NUMBERS = 60  # three such terms cost as much as all the rest
MOST_JOINT_SUMS = 30_000  # keys times classes: the size of the scoring query
MOST_JOINT_MISSING = 0.02  # a row that lacks one number gets nothing from the whole term
OUTLIERS = 0.002  # the share of each class, at each end, that is clipped to spare the covariance
DEEPEST = 7.0  # a log density falls at most so far below the best: real tails are not Gaussian
COVARIANCE_RIDGE = 1e-4  # of z-scores: keeps a covariance invertible if columns repeat
IMPORTANCE_DRAWS = 1000  # gives a Gaussian's importance to within a few percent

# Weights
USUAL_WEIGHT = 0.5  # real columns overlap, so each tells about half of what it does alone
PENALTY = 3.0  # a normal prior on a weight, with a deviation of 0.4
KEY_PENALTY = 0.1  # sums over words are scaled down, and need weights well above 1
OWN_WEIGHTS = 120  # further features share one, since fitting takes time in the square
NEGLIGIBLE = 3e-4  # of the loss: a term that is worth less is not worth scoring
CLEAR_GAIN = 3.0  # in log likelihood, beyond luck: odds of 20 to 1

# The search for conjunctions
ROUNDS = 8  # later ones add scoring time and hardly any accuracy
USEFUL_ROUND = 0.01  # of the loss: a round that gains less is the last
TAKEN_AT_ONCE = 6  # more in one round would repeat each other
MOST_AXES = 4  # cells of more are nearly all empty
MOST_CELL_WEIGHTS = 70_000  # cells times classes in one term: the size of its look-up table
CANDIDATES = 400  # in a round, each costing two passes over the errors
FIRST_PAIRS = 3_000  # all pairs of 78 features
MOST_ERRORS = 24_000  # ranking needs no more
SCREENING = 4  # one in so many errors picks one in so many candidates, and seldom misses the best
SIGNIFICANT = 3.5  # standard deviations, for the best of some hundred candidates

# Many-valued features
VALUE_REPEATS = 1.25  # rows for each different value; with fewer, new rows seldom have a known one
TELLING_VALUE = 0.002  # in log likelihood a row: less does not repay matching a number's values
CANDIDATE_PAIRS = 60  # each costs a sort of the sample
MOST_PAIRS = 4  # each costs a pass over the table, and stores up to a count for each row
FEWEST_PAIRED_ROWS = 5  # the pairs of a rarer value tell nothing, and could name a person

# Corrections by rules
STEP = 0.2  # of a Newton step: smaller ones gain little more, and need more trees
LONG_STEP = 0.3  # from so many rows on, leaves are less noisy, and a third fewer trees do as well
LONG_STEP_ROWS = 20_000
DEPTH = 7  # conditions in a rule
SPLITS = 30  # in a tree, on average; scoring takes time in proportion
MOST_ROUND_SPLITS = 600  # with many classes; the leaves of several rounds must fit one term
MOST_CORRECTED_CLASSES = 100  # with more, the sample has too few rows of each for a tree
MOST_STEPS = 24  # rounds times their step; few tables gain any more by then
PATIENCE = 2  # likewise, without a gain on the held-out rows, which is noisy
CORRECTION_FOLDS = 5  # one is held out to say when to stop; in a small sample, each in turn
MOST_REFITTED_SCORES = 30_000  # rows times trees in a round, up to which a sample is small
LEAST_CORRECTION_GAIN = 1.5  # in log likelihood; the best of ten rounds of noise gains less
LEAST_EXPLAINED = 0.15  # of the prior's loss. If the other terms explain less, the rules must gain
CLEAR_CORRECTION = 2.0  # so many standard errors too
LEAF_COST = 1e-6  # of the loss: a leaf that gains less is not worth scoring
DISTRUST = 0.15  # of the other terms' weights, to make room for rules, which folds check
NOISY = 0.08  # the expected share of mistakes from which that applies in full
DAMPING_ROWS = 6  # a leaf is shrunk as if it had so many more rows of average variance
LEAST_DAMPING = 0.1  # for tables in which nearly every row is certain
SPLIT_GAIN = 0.5  # times the damping: less is luck
LEAF_VARIANCE = 0.15  # times the damping: a leaf with less would be shrunk to nothing
VALUE_DAMPING = 2.5  # times the damping, so that rare values are sorted into the middle
VALUE_COST = 0.7  # what sorting gains on noise, for each value: about 2 / pi
ERROR_SHARE = 0.7  # each round sees so much of the errors,
INPUT_SHARE = 0.7  # and of the inputs, which makes its trees unlike the last
MOST_TREE_ERRORS = 40_000  # in a round; more choose the same splits
SMALL_ERROR = 0.08  # smaller ones are only sampled
RULE_BINS = 127  # of a number; more would cost time in each node
MOST_RULE_FEATURES = 40  # each costs time in every node, and a category a join in scoring
MOST_CONTRASTS = 10  # more would crowd out the features
LEAST_CORRELATION = 0.3  # below, a contrast is nearly its first number
MOST_CORRELATED_ROWS = 10_000  # gives a correlation to within 0.01

# Checking on folds
STACKING_FOLDS = 4  # each costs a whole tuning; with fewer, their models would be much weaker
NOTABLE_LUCK = 0.1  # of the loss. A choice flatters it by about 1 (Akaike)
MOST_STACKED_ROWS = 2_500  # beyond, luck costs too little on each row to repay five tunings
LEAST_STACKED_GAIN = 3.5  # in log likelihood; folds share rows, which doubles what noise gains
STACKING_PENALTY = 0.5  # as if each model's weight were known to within 1

# Columns that give the label away. All but the last are shares of the mistakes of always guessing.
TELLTALE = 0.25  # honest columns of hard tasks leave more than this by themselves
PERFECT_TELLTALE = 0.03  # and those of easy tasks, more than this
LEFT_BY_TELLTALE = 0.5  # the other columns together leave so much, or the task is merely easy
LEFT_BY_PERFECT = 0.1  # a perfect column is suspect also in an easy task
TELLTALE_LEAD = 3  # times the column's own mistakes
