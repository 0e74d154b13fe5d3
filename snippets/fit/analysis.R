# The parts from which in_r.py makes a script. Each follows a line of two number signs and its name.

## read
bytes <- readBin({file}, "raw", file.size({file}))
text <- iconv(list(bytes), {encoding}, "UTF-8")
text <- gsub("\r\n?", "\n", sub("^\ufeff+", "", text))
x <- read.table(text = text, sep = {separator}, quote = {quote},
  col.names = 1:{width}, colClasses = "character",
  na.strings = NULL, fill = TRUE, comment.char = "",
  blank.lines.skip = FALSE)
x[] <- lapply(x, trimws, whitespace = "[\\h\\v]")
number <- function(cells)
  suppressWarnings(as.numeric(sub(",", ".", cells)))

## wilson
worth <- function(d) c(n = sum(d$n), df = Inf)

## clustered
# What the clusters are worth in independent tokens.
worth <- function(d) {
  k <- rowsum(d$k, d$.cluster); n <- rowsum(d$n, d$.cluster)
  N <- sum(n); p <- sum(k) / N; w <- n / N
  if (length(n) < 2) return(c(n = N, df = Inf))
  e <- ((k * N - n * sum(k)) / N^2)^2 / (1 - w)
  a <- w^2 / (1 - w)
  df <- 1 / (sum(w^2) + sum(a)^2 - sum(a^2))
  if (sum(e) == 0) return(c(n = N, df = df))
  c(n = min(p * (1 - p) / sum(e), N),
    df = min(df, sum(e)^2 / sum(e^2)))
}

## rate
# The estimate, with Wilson's interval.
rate <- function(d) {
  p <- sum(d$k) / sum(d$n); n <- worth(d)[["n"]]
  t <- qt((1 + level) / 2, worth(d)[["df"]])
  reach <- t * sqrt(n * p * (1 - p) + t^2 / 4)
  ends <- (n * p + t^2 / 2 + c(-reach, reach)) / (n + t^2)
  c(k = sum(d$k), n = sum(d$n), estimate = p,
    low = ends[1], high = ends[2])
}
print(pooled <- rate(d))

## separated
# Rows that the predictors sort perfectly have no finite log-odds.
first <- suppressWarnings(glm(formula, binomial, d,
  epsilon = 1e-12, maxit = 100))
d <- d[abs(predict(first)) < 15, ]

## glm
model <- glm(cbind(k, n - k) ~ 0 + X, binomial, d,
             epsilon = 1e-10)
estimate <- setNames(coef(model), colnames(X))
error <- sqrt(diag(vcov(model)))
reach <- qnorm((1 + level) / 2) * error
effects <- cbind(estimate, error, low = estimate - reach,
                 high = estimate + reach)

## mixed
# One cluster's log-likelihood at b, the coefficients and
# then sigma, with its slope and its curvature there.
jacobi <- diag(0, 41); jacobi[cbind(2:41, 1:40)] <- sqrt(1:40)
nodes <- eigen(jacobi, symmetric = TRUE)
survey <- function(rows, b) {
  x <- X[rows, , drop = FALSE]; k <- d$k[rows]; n <- d$n[rows]
  line <- drop(x %*% head(b, -1)); sigma <- tail(b, 1)
  mode <- uniroot(function(z)
    sigma * sum(k - n * plogis(line + sigma * z)) - z,
    c(-1, 1), extendInt = "downX", tol = 1e-9)$root
  width <- (1 + sigma^2 *
    sum(n * dlogis(line + sigma * mode)))^-0.5
  z <- mode + width * nodes$values
  odds <- outer(line, sigma * z, "+")
  terms <- colSums(n * plogis(odds, log.p = TRUE) -
    (n - k) * odds) + (nodes$values^2 - z^2) / 2 +
    log(width * nodes$vectors[1, ]^2)
  height <- max(terms) + log(sum(exp(terms - max(terms))))
  share <- exp(terms - height); gaps <- k - n * plogis(odds)
  pulls <- cbind(crossprod(gaps, x), z * colSums(gaps))
  slope <- drop(share %*% pulls); bend <- n * dlogis(odds)
  side <- crossprod(x, bend %*% (share * z))
  list(height = height, slope = slope, curvature =
    rbind(cbind(crossprod(x, x * drop(bend %*% share)), side),
          c(side, sum(bend %*% (share * z^2)))) -
    crossprod(pulls, pulls * share) + outer(slope, slope))
}
total <- function(parts, name)
  Reduce(`+`, lapply(parts, `[[`, name))
climb <- function(clusters, b) for (round in 1:200) {
  parts <- lapply(clusters, survey, b)
  slope <- total(parts, "slope"); bend <- total(parts, "curvature")
  scales <- (abs(diag(bend)) + 1e-12)^-0.5
  e <- eigen(bend * outer(scales, scales), symmetric = TRUE)
  step <- scales * drop(e$vectors %*%
    (crossprod(e$vectors, scales * slope) / abs(e$values)))
  if (sum(step * slope) < 1e-11) {
    if (min(e$values) > 0) return(b)
    step <- scales * e$vectors[, length(b)]
  }
  step <- step / max(1, abs(tail(step, 1)))
  while (total(lapply(clusters, survey, b + step), "height") <
         total(parts, "height") - 1e-6) step <- step / 2
  b <- b + step
}
clusters <- split(seq_len(nrow(d)), as.character(d$.cluster))
b <- climb(clusters, c(suppressWarnings(coef(
  glm(cbind(k, n - k) ~ 0 + X, binomial, d))), 1))
parts <- lapply(clusters, survey, b)
print(fitted <- c(sigma = abs(unname(tail(b, 1))),
  log_likelihood = total(parts, "height")))

## jackknife
# How far the estimates move without each cluster.
whole <- total(parts, "curvature"); fixed <- seq_len(ncol(X))
start <- c(b[fixed], max(fitted[["sigma"]], 0.3))
shifts <- sapply(seq_along(parts), function(g)
  if (names(parts)[g] %in% refit) climb(clusters[-g], start) - b
  else solve(whole * (1 + 1e-6) - parts[[g]]$curvature,
             -parts[[g]]$slope, tol = 0))
V <- solve(whole, tol = 0); G <- length(parts)
error <- sqrt(pmax(diag(V), rowSums(shifts^2) * (G - 1) / G))[fixed]
h <- pmax(sapply(parts, function(p) diag(V %*% p$curvature %*% V)), 0)
constant <- sum(apply(X, 2, function(x)
  all(x == x[match(d$.cluster, d$.cluster)])))
df <- pmax(rowSums(h)^2 / rowSums(h^2) - constant, 1)[fixed]
estimate <- setNames(b[fixed], colnames(X))
reach <- qt((1 + level) / 2, df) * error
effects <- cbind(estimate, error, df, low = estimate - reach,
  high = estimate + reach, p = 2 * pt(-abs(estimate / error), df))
