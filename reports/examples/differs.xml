<?xml version="1.0" encoding="utf-8"?>
<!-- octport report -->
<testsuites tests="2" failures="2" errors="0" skipped="0" time="0.253" name="octport check">
  <testsuite tests="2" failures="2" errors="0" skipped="0" time="0.253" name="reports/examples/by_hand.toml">
    <testcase classname="reports/examples/by_hand.toml" name="gradient descent" time="0.1901">
      <failure message="theta differs in 3 of 3 values (error 6.3e-03). The paths (J_history) part at step 2, by 4.9e-02, where Octave agrees with itself to 3.3e-16. The smallest tolerance that would pass is rtol = 6.4e-03.">gradient descent: differs
  theta differs in 3 of 3 values (error 6.3e-03). The paths (J_history) part at step 2, by 4.9e-02, where Octave agrees with itself to 3.3e-16. The smallest tolerance that would pass is rtol = 6.4e-03.

  at                    Octave              Python    error
  --------  ------------------  ------------------  -------
  theta(1)  -5.325085569505605  -5.358844376377916  6.3e-03
  theta(2)  0.5715615685315946   0.575097202436392  6.2e-03
  theta(3)  0.4001103323764549  0.4024155813669837  5.8e-03

  J_history differs in 1,499 of 1,500 values (error 0.048). The smallest tolerance that would pass is rtol = 0.050.

  at                        Octave              Python    error
  ------------  ------------------  ------------------  -------
  J_history(2)  0.6760645918030012  0.6429205934865547    0.049
  J_history(3)  0.6539337474041923    0.64225560568649    0.018
  J_history(4)  0.6490560469777447  0.6416183820351307    0.011
  J_history(5)  0.6446883200023763   0.640996754501203  5.7e-03
  J_history(6)  0.6426425433216599  0.6403853165241151  3.5e-03
  These are the worst 5.

  Starts:       The path (J_history) first departs at step 2: 0.676064591803 in Octave, 0.642920593487 in Python. The first variable that differs is J_history, on pass 2 (train.m, line 8; by_hand.py, line 13).
  Likely cause: An array is changed in place while its old values are still needed, so the update is not simultaneous. In Octave b = a makes a copy, and in Python it does not. Rerun with every element computed from the old values in `the loop that updates theta` (by_hand.py, line 14), the port agrees with Octave.
  Fix:          Work from a.copy(), or update the whole vector in one expression.</failure>
    </testcase>
    <testcase classname="reports/examples/by_hand.toml" name="feature scaling" time="0.0630">
      <failure message="Z differs in 200 of 200 values (error 5.0e-03). Octave differs from itself by 5.9e-16 over 6 reruns. The smallest tolerance that would pass is rtol = 5.1e-03.">feature scaling: differs
  Z differs in 200 of 200 values (error 5.0e-03). Octave differs from itself by 5.9e-16 over 6 reruns. The smallest tolerance that would pass is rtol = 5.1e-03.

  at                    Octave               Python    error
  -------  -------------------  -------------------  -------
  Z(41,1)   1.8769743084997936    1.886430158312303  5.0e-03
  Z(33,1)  -1.7678613926067954  -1.7767675517066415  5.0e-03
  Z(24,1)   1.7098226075573253   1.7184363779802236  5.0e-03
  Z(32,1)  -1.6796424393316043  -1.6881041676424886  5.0e-03
  Z(55,2)   1.6758716824782998   1.6843144144127706  5.0e-03
  These are the worst 5.

  sigma differs in 2 of 2 values (error 5.0e-03). The smallest tolerance that would pass is rtol = 5.1e-03.

  at                    Octave              Python    error
  --------  ------------------  ------------------  -------
  sigma(2)  2.3186739418221034  2.3070514428594784  5.0e-03
  sigma(1)   2.153732196383147   2.142936478293279  5.0e-03

  Starts:       The first variable that differs is sigma (standardise.m, line 4; by_hand.py, line 24).
  Likely cause: Octave's std and var divide by m − 1 unless told otherwise. NumPy and StandardScaler divide by m. Rerun with the other divisor in `X.std(axis=0)` (by_hand.py, line 24), the port agrees with Octave.
  Fix:          Use ddof=1 for std(x), and ddof=0 for std(x, 1).</failure>
    </testcase>
  </testsuite>
</testsuites>
