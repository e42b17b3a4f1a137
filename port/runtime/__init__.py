"""The helpers that translated code calls where NumPy has no equivalent.

Each module loads when one of its names is first used, so SciPy and matplotlib load only for code that needs them.
"""

from port.lazy import exports

_EXPORTS = {
    "angles": "acosd asind atan2d atand cart2pol cosd pol2cart sind tand",
    "assigning": "assign delete part put store",
    "building": "cell_array colon concatenate horzcat isempty length numel ones size span vertcat zeros",
    "calculus": "cumtrapz gradient interp1 interp2 quad trapz",
    "calls": """
        count_given described display_answer ERRORS exist feval func2str GLOBALS load_variables nargchk narginchk
        nthargout str2func unsupported Variables with_varargout
    """,
    "charts": """
        area bar errorbar fill fplot hist not_drawn pie plotyy polar quiver rectangle sgtitle spy stairs stem text
    """,
    "classes": "copy to_array",
    "colours": "colour_map gray hsv im2double rgb2gray",
    "containers": """
        arrayfun cell cell2mat cell2struct cellfun fieldnames getfield isfield mat2cell num2cell numfields
        orderfields rmfield setfield struct struct2cell structfun
    """,
    "conversion": "int2str mat2str num2str str2double str2num",
    "core": "class_of shape_of",
    "elementwise": """
        abs acos acosh angle asin asinh atan atan2 atanh beta betaln cast cbrt ceil complex_ conj cos cosh cot coth
        csc csch deg2rad double eps erf erfc erfcinv erfinv exp expm1 factorial fix floor gamma gammaln hypot imag
        int16 int32 int8 isfinite isinf isnan log log10 log1p log2 logical merge mod nchoosek nextpow2 nthroot perms
        pow2 psi rad2deg real rem round sec sech sign sin sinc single sinh sqrt tan tanh uint16 uint32 uint64 uint8
        xor
    """,
    "errors": "caught NotCoveredError OctaveError",
    "figures": """
        axis axis_limits cla clf close daspect drawnow figure get grid hold legend savefig set_ subplot title view
        xlabel xlim ylabel ylim zlabel zlim
    """,
    "folders": "delete_files dir_ glob readdir tempname",
    "formatting": "sprintf",
    "fourier": "fft fft2 fftshift ifft ifft2 ifftshift",
    "generators": "rand randi randn randperm rng",
    "guards": """
        as_cell as_column as_columns as_indices as_integer as_integers as_mask as_matrices as_matrix as_numeric
        as_real as_row as_rows as_scalar as_scalars as_struct as_text AssumptionError expect_text
    """,
    "indexing": "at content contents each_column end EVERY field fields index only",
    "integers": "base2dec bin2dec bitand bitor bitshift bitxor dec2base dec2bin dec2hex gcd hex2dec isprime lcm primes",
    "layout": "set_format",
    "linalg": """
        chol cond cross det eig expm inv issymmetric logm lu norm null orth pinv qr rank rref sqrtm svd trace
        vecnorm
    """,
    "matrices": "hilb magic toeplitz vander",
    "messages": "assert_ error rethrow warning",
    "minimizing": "fminunc optimget optimset",
    "operators": """
        and_ bsxfun ctranspose eq ge gt is_true ldivide le lt matches minus mldivide mpower mrdivide mtimes ne not_
        or_ plus power rdivide times transpose uminus uplus
    """,
    "ordering": "find intersect ismember issorted setdiff setxor sort sortrows union unique",
    "patterns": "regexp regexpi regexprep",
    "plots": """
        caxis colorbar colormap contour contourf image imagesc imshow line loglog mesh pcolor plot plot3 scatter
        scatter3 semilogx semilogy surf
    """,
    "polynomials": "conv conv2 convn filter2 filter_ poly polyder polyfit polyint polyval roots",
    "predicates": """
        is_function_handle isa iscell iscellstr ischar iscolumn iscomplex isequal isfloat isinteger islogical
        ismatrix isnumeric isreal isrow isscalar issparse issquare isstruct isvector ndims size_equal
    """,
    "printing": "disp disp_text display",
    "reductions": "all any cummax cummin cumprod cumsum diff dot largest max min nnz prod smallest sum sumsq",
    "rounding": """
        c_exp c_log c_power ordered_mean ordered_norm ordered_std ordered_sum ordered_sumsq product product_t t_product
    """,
    "scanning": "sscanf",
    "session": "clock date datestr elapsed etime input_ now pause tic timer toc",
    "shaping": """
        blkdiag cat circshift diag eye filled flip fliplr flipud full ind2sub ipermute kron linspace logspace
        meshgrid ndgrid nonzeros permute repelem repmat reshape rot90 shiftdim sparse speye squeeze sub2ind tril
        triu vec
    """,
    "statistics": """
        accumarray bounds center corr corrcoef cov histc kurtosis lookup mad mean meansq median mode movmean prctile
        quantile range_ ranks rescale skewness spearman std var zscore
    """,
    "storage": "csvread dlmread dlmwrite imread imwrite load save",
    "streams": """
        fclose feof fflush fgetl fgets fileread fopen fprintf fputs fread frewind fscanf fseek fskipl ftell fwrite
    """,
    "strings": """
        blanks cellstr char deblank ends_with fileparts first_index fullfile isalnum isalpha isdigit islower ispunct
        isspace isupper last_index lower starts_with strcat strcmp strcmpi strfind strjoin strmatch strncmp strncmpi
        strrep strsplit strtok strtrim strvcat upper
    """,
    "tables": "importdata strread textread textscan",
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names.split()}
__getattr__ = exports(__name__, _HOMES)


def __dir__() -> list[str]:
    return list(_HOMES)
