# Right answers for the regression page. From the project's folder:
#   Rscript tests/reference/regression.R > tests/reference/regression.csv
tokens <- read.csv("docs/lesson/that.csv")
exact <- glm.control(epsilon = 1e-14)
fit <- function(formula) glm(formula, binomial, tokens, control = exact)
models <- list(one = fit(that ~ 1), subject = fit(that ~ I(subject == "pronoun")),
               length = fit(that ~ log2(length)), raw_length = fit(that ~ length))

values <- c(k = sum(tokens$that), n = nrow(tokens), critical = qchisq(0.95, 1))
for (name in names(models)) {
  model <- models[[name]]
  # glm's own standard errors date from one step before the top.
  design <- model.matrix(model)
  se <- sqrt(diag(solve(crossprod(design, design * fitted(model) * (1 - fitted(model))))))
  test <- anova(models$one, model, test = "LRT")
  found <- c(intercept = coef(model)[[1]], slope = unname(coef(model)[2]),
             intercept_se = se[[1]], slope_se = unname(se[2]),
             log_likelihood = as.numeric(logLik(model)), aic = AIC(model),
             deviance = deviance(model), statistic = test$Deviance[2], p = test$`Pr(>Chi)`[2])
  values[paste(name, names(found), sep = "_")] <- found
}
values <- na.omit(values)
write.csv(data.frame(name = names(values), value = sprintf("%.15g", values)),
          quote = FALSE, row.names = FALSE)
